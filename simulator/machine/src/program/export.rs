//! A shader's export. The opcode table lacks it, since no compiler of ours writes one.

use lanefuzz_isa::{Generation, Reg, Target};
use lanefuzz_wave::{Executed, Memory, Wave};

/// What one `exp` sends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Export {
    target: u8,
    /// A bit for each channel that is on.
    channels: u8,
    vgprs: [u8; 4],
}

impl Export {
    pub(super) const SIZE: u32 = 8;

    /// The export that `code` starts with, if it starts with one.
    pub(super) fn decode(code: &[u8], target: Target) -> Option<Self> {
        let [first, vgprs, ..] = code.as_chunks().0 else { return None };
        let fields = u32::from_le_bytes(*first);
        let encoding = if target.processor.is_gcn() { 0b11_0001 } else { 0b11_1110 };
        if fields >> 26 != encoding {
            return None;
        }

        let enabled = fields as u8 & 15;
        // A compressed export has two registers of two halves each, and a bit for each half.
        let is_compressed = target.generation() < Generation::Gfx11 && fields >> 10 & 1 == 1;
        let channels = if is_compressed { u8::from(enabled & 3 != 0) | u8::from(enabled > 3) << 1 } else { enabled };
        Some(Self { target: (fields >> 4 & 63) as u8, channels, vgprs: *vgprs })
    }

    /// Each channel that is on, with its register.
    pub(super) fn sources(self) -> impl Iterator<Item = (u32, Reg)> {
        let channels = (0..4).filter(move |channel| self.channels >> channel & 1 == 1);
        channels.map(move |channel| (channel, Reg::vgpr(self.vgprs[channel as usize].into())))
    }

    pub(crate) fn send(self, wave: &Wave, memory: &mut Memory) -> Executed {
        let lanes = wave.active()?;
        self.sources()
            .try_for_each(|(channel, reg)| memory.export(self.target.into(), channel, wave.vector(reg), lanes))
    }
}
