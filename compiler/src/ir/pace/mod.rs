//! Makes a module spend the time that it would in Second Life. Without this pass, that costs nothing.

mod prices;

use super::probes::ProbedSite;
use super::{
    Block, BlockId, Constant, Exit, Function, Instr, Module, Operand, Place, Routine, SiteId, Ty,
};

/// A script gets 10,000 fuel in each of a second's 45 frames.
pub const MICROSECONDS_PER_FUEL: f32 = 1e6 / 450_000.0;

impl Module {
    /// Puts each routine's price before it.
    pub(super) fn add_prices(&mut self) {
        let mut functions = std::mem::take(&mut self.functions);
        functions.iter_mut().for_each(|function| self.price_function(function));
        self.functions = functions;
    }

    fn price_function(&mut self, function: &mut Function) {
        let (mut blocks, mut starts, mut ends) = (Vec::new(), Vec::new(), Vec::new());
        for Block { instrs: old, exit } in std::mem::take(&mut function.blocks) {
            starts.push(BlockId(blocks.len() as u32));
            let mut instrs = Vec::new();
            for instr in old {
                if let Instr::Run { routine, operands, site, .. } = &instr {
                    for (routine, operands) in self.payments(function, routine, operands) {
                        instrs.push(Instr::Run {
                            routine,
                            result: None,
                            operands,
                            site: self.twin(*site),
                        });
                    }
                    // What is owed must have passed before the script next looks at the world.
                    if matches!(routine, Routine::Library(builtin) if !builtin.pure) {
                        let exit = Exit::Jump(BlockId(blocks.len() as u32 + 1));
                        let next = vec![Instr::Tick(self.twin(*site))];
                        blocks.push(Block { instrs: std::mem::replace(&mut instrs, next), exit });
                    }
                }
                instrs.push(instr);
            }
            ends.push(blocks.len());
            blocks.push(Block { instrs, exit });
        }
        for end in ends {
            blocks[end].exit.successors_mut().for_each(|target| *target = starts[target.index()]);
        }
        function.blocks = blocks;
    }

    fn payments(
        &self,
        function: &Function,
        routine: &Routine,
        operands: &[Operand],
    ) -> Vec<(Routine, Vec<Operand>)> {
        let Some(price) = prices::of(routine) else { return Vec::new() };
        let (mut fixed, mut payments) = (price.base, Vec::new());
        for &operand in operands {
            let (routine, rate) = match self.operand_type(function, operand) {
                Ty::Text => (Routine::SpendOnText, price.per_character),
                Ty::List => (Routine::SpendOnList, price.per_item),
                _ => continue,
            };
            let place = match operand {
                Operand::Read(place) => place,
                Operand::Take(register) => Place::Register(register),
                Operand::Constant(Constant::Text(literal)) => {
                    fixed += rate * self[literal].encode_utf16().count() as f32;
                    continue;
                }
                Operand::Constant(_) => continue,
            };
            let fuel = Operand::Constant(Constant::Float((rate / MICROSECONDS_PER_FUEL).into()));
            payments.extend((rate > 0.0).then(|| (routine, vec![Operand::Read(place), fuel])));
        }
        payments.push((
            Routine::Spend,
            vec![Operand::int((fixed / MICROSECONDS_PER_FUEL).round() as i32)],
        ));
        payments
    }

    /// A new site in the same place.
    pub(super) fn twin(&mut self, site: SiteId) -> SiteId {
        self.sites.push(self[site]);
        if let Some(probes) = &mut self.probes {
            probes.sites.push(ProbedSite { probe: None, ..probes.sites[site.index()] });
        }
        SiteId(self.sites.len() as u32 - 1)
    }
}
