/// What evaluating an expression may do besides giving a value.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Effects {
    pub assigns: bool,
    /// Calls one of the script's functions, which may assign any global.
    pub calls_function: bool,
    /// Calls a library function that may act on, or look at, the world.
    pub calls_world: bool,
    /// Divides, or works with strings or lists, and so may fault or use memory.
    pub may_fault: bool,
}

impl Effects {
    /// Whether nothing can tell if the expression was evaluated.
    pub fn is_quiet(self) -> bool {
        self == Self::default()
    }

    pub fn and(self, other: Self) -> Self {
        Self {
            assigns: self.assigns || other.assigns,
            calls_function: self.calls_function || other.calls_function,
            calls_world: self.calls_world || other.calls_world,
            may_fault: self.may_fault || other.may_fault,
        }
    }
}
