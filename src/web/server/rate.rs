//! How much each address may send. Behind a proxy or a lab's router, everybody shares one.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;
use std::time::{Duration, Instant};

/// In bytes a second. 200 people who each move once a second use two fifths of it.
const RATE: u64 = 1_000_000;
const LEAST_BYTES: u64 = 1000;
/// So much unused time may be made up for, as after the server was down.
const BURST: Duration = Duration::from_secs(20);
const MOST_ADDRESSES: usize = 10_000;

/// For each address, when its requests so far will be paid off.
#[derive(Default)]
pub struct Allowances(Mutex<HashMap<IpAddr, Instant>>);

impl Allowances {
    /// False if the request is to be refused.
    pub fn spend(&self, address: IpAddr, bytes: u64, now: Instant) -> bool {
        let mut debts = self.0.lock().expect("no holder panics");
        if debts.len() >= MOST_ADDRESSES {
            debts.retain(|_, paid_off| *paid_off > now);
        }
        let cost = Duration::from_micros(bytes.max(LEAST_BYTES) * 1_000_000 / RATE);
        let paid_off = debts.get(&address).map_or(now, |&earlier| earlier.max(now)) + cost;
        let is_allowed = paid_off <= now + BURST;
        if is_allowed {
            debts.insert(address, paid_off);
        }
        is_allowed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_is_cut_off_for_a_while_and_spares_other_addresses() {
        let (allowances, now) = (Allowances::default(), Instant::now());
        let [flooder, other] = [[127, 0, 0, 1], [127, 0, 0, 2]].map(IpAddr::from);
        let allowed = |at| (0..30_000).filter(|_| allowances.spend(flooder, 0, at)).count();
        assert_eq!(allowed(now), 20_000);
        assert!(allowances.spend(other, 100_000, now));
        assert_eq!(allowed(now + Duration::from_secs(2)), 2000);
    }
}
