//! Operations across the lanes of a wave. A generic value has no meaning in an inactive lane.

use super::{Rule, Work};
use lanefuzz_wave::{Wave, Wide, lanes_of};

pub(super) fn run(work: &mut Work, wave: &Wave) {
    let [value, selector, old] = work.sources;
    let first = lanes_of(work.lanes).next().unwrap_or(0);
    // A lane number must be uniform, and within the wave.
    let is_uniform = lanes_of(work.lanes).all(|lane| selector.lane(lane) == selector.lane(first));
    let selected = selector
        .lane(first)
        .get()
        .filter(|&lane| is_uniform && lane < wave.size().lanes().into())
        .map(|lane| lane as usize);
    let vote = |mask: Wide, lane: usize| mask.merge(value.lane(lane).rearrange(|bits| bits << lane), 1 << lane);
    let shared = match work.operation.rule {
        Rule::Ballot => lanes_of(work.lanes).fold(Wide::defined(0), vote),
        Rule::ReadLane => {
            selected.filter(|lane| work.lanes >> lane & 1 != 0).map_or(Wide::UNDEFINED, |lane| value.lane(lane))
        }
        _ => value.lane(first),
    };
    for lane in lanes_of(work.lanes) {
        let result = match work.operation.rule {
            Rule::LaneNumber => Wide::defined(lane as u64),
            Rule::Gather => {
                // In wave64, RDNA reaches only the lane's own half.
                let source =
                    value.lane(lane).get().map(|address| (address / 4 % u64::from(wave.size().lanes())) as usize);
                let reached = source.filter(|&source| work.lanes >> source & 1 != 0 && source / 32 == lane / 32);
                reached.map_or(Wide::UNDEFINED, |source| selector.lane(source))
            }
            Rule::WriteLane => {
                selected.map_or(Wide::UNDEFINED, |selected| if selected == lane { shared } else { old.lane(lane) })
            }
            _ => shared,
        };
        work.result.set_lane(lane, result);
    }
}
