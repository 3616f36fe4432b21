//! The kernel's promise about memory. `model::tests` holds it to the plain search.

use crate::{Limit, Model, Planner, Sampler};
use game::{Position, Rules};
use seed::Seed;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    static ALLOCATIONS: Cell<u64> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: every request goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promises are the ones that `System` needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the pointer came from `System`, with this layout.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn moves_allocate_nothing_once_the_memory_has_grown() {
    let planner = Planner {
        limit: Limit::Fixed(1000),
        ..Model::main().planner(&[5.0, 1.0, 0.2, 0.1, 1.0, 0.7, 1.0, 0.4, 3.0, 9.0])
    };
    let allocations = || {
        let before = ALLOCATIONS.get();
        Sampler::at(&Position::empty(Rules::FOUR_IN_A_ROW), |sampler| {
            for seed in 0..50 {
                sampler.choose(&planner, Seed::new(seed));
            }
        });
        ALLOCATIONS.get() - before
    };
    assert!(allocations() > 0);
    assert_eq!(allocations(), 0);
}
