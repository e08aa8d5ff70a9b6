//! Numbers sites and literals in the order of their appearance, as reading the text form does.
//! Saved state names them by these numbers.

use super::{Constant, Instr, LiteralId, Module, Operand, SiteId};

impl Module {
    /// Drops those that nothing uses. The module's tables must have been verified.
    pub(super) fn renumber(&mut self) {
        let (sites, mut literals) =
            (std::mem::take(&mut self.sites), std::mem::take(&mut self.literals));
        let probed = self.probes.as_mut().map(|probes| std::mem::take(&mut probes.sites));
        let mut new_ids = vec![None; literals.len()];
        for function in &mut self.functions {
            let instrs = function.blocks.iter_mut().flat_map(|block| &mut block.instrs);
            for site in instrs.filter_map(Instr::site_mut) {
                self.sites.push(sites[site.index()]);
                if let (Some(probes), Some(probed)) = (&mut self.probes, &probed) {
                    probes.sites.push(probed[site.index()]);
                }
                *site = SiteId(self.sites.len() as u32 - 1);
            }
            for operand in function.operands_mut() {
                let Operand::Constant(Constant::Text(id)) = operand else { continue };
                *id = *new_ids[id.index()].get_or_insert_with(|| {
                    self.literals.push(std::mem::take(&mut literals[id.index()]));
                    LiteralId(self.literals.len() as u32 - 1)
                });
            }
        }
    }
}
