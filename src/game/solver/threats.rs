//! Wins by an unbroken run of threats, each of which leaves the defender one reply.

use super::bits::Bits;
use super::board::{Geometry, Role, State};

/// Threats tried in one look. A run that is missed here is left to the main search.
const MAX_THREATS: u32 = 30;

impl<const S: usize, const L: usize> Geometry<S, L> {
    /// Looks for such a win with the attacker to move and none of its lines one piece short. Returns the
    /// only squares on which one more defending piece could spoil it: those played in the run, and those
    /// that would give the defender a threat along the way.
    pub fn winning_run(&self, state: &State<S, L>) -> Option<Bits<S>> {
        let mut threats_left = MAX_THREATS;
        self.continue_run(state, state.empty, &mut threats_left)
    }

    fn continue_run(&self, state: &State<S, L>, among: Bits<S>, threats_left: &mut u32) -> Option<Bits<S>> {
        let two_short = state.attacker.lacking(2);
        let must_block = self.gaps(state, &state.defender, 1);
        if two_short.is_empty() || must_block.has_several() {
            return None;
        }
        let [mut once, mut twice] = [Bits::EMPTY; 2];
        for line in two_short.iter() {
            twice = twice | (once & self.squares(line));
            once = once | self.squares(line);
        }
        let is_free = must_block.is_empty();
        let allowed = if is_free { state.empty & among } else { must_block };
        let counter_threats = || self.gaps(state, &state.defender, 2);

        let forks = (twice & allowed).iter().filter_map(|fork| {
            let used = self.union(self.through(fork) & two_short) & state.empty;
            (used - Bits::only(fork)).has_several().then_some(used)
        });
        if let Some(stops_every_fork) = forks.reduce(|shared, used| shared & used) {
            return Some(stops_every_fork | counter_threats());
        }

        for square in (once & allowed).iter() {
            // Each threat must build on the one before, which keeps their orders from multiplying.
            let prepared = self.union(self.through(square) & state.attacker.lacking(3));
            if prepared.is_empty() && is_free {
                continue;
            }
            *threats_left = threats_left.checked_sub(1)?;
            let threatening = self.after(state, Role::Attacker, square);
            let reply = self.gaps(&threatening, &threatening.attacker, 1).first()?;
            let next = self.after(&threatening, Role::Defender, reply);
            let among = if is_free { prepared } else { among | prepared };
            if let Some(rest) = self.continue_run(&next, among, threats_left) {
                return Some(rest | Bits::only(square) | Bits::only(reply) | counter_threats());
            }
        }
        None
    }
}
