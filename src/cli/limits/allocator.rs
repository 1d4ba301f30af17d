//! The command's allocator, with a count of the bytes in use for budgets to consult.
//!
//! Grounding makes many small blocks, which mimalloc serves several times as fast as the system does.
//! Large ones stay with the system, which grows them without a copy and gives them back at once.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicIsize, Ordering};

use mimalloc::MiMalloc;
use puz_base::budget::Stop;
use puz_base::heap;

use super::watchdog;

/// About what an allocator spends on each block.
const OVERHEAD: isize = 16;
/// mimalloc gives each size its own pages, so with larger blocks a small solve would clear megabytes.
const LARGEST_SMALL_BLOCK: usize = 1 << 10;

/// The size of the heap at which the watchdog ends the process.
pub(super) static CEILING: AtomicIsize = AtomicIsize::new(isize::MAX);

/// Counts the command's memory.
pub struct Allocator;

#[inline]
fn count(bytes: isize) {
    if heap::count(bytes).is_some_and(|total| total > CEILING.load(Ordering::Relaxed)) {
        watchdog::give_up(Stop::Memory);
    }
}

/// The system may have less memory than the limit allows.
#[inline]
fn granted(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        watchdog::give_up(Stop::Memory);
    }
    block
}

#[inline]
fn is_small(bytes: usize) -> bool {
    bytes <= LARGEST_SMALL_BLOCK
}

// SAFETY: a block's size alone says which allocator has it, and the counting neither allocates nor
// unwinds.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count((layout.size() as isize).saturating_add(OVERHEAD));
        granted(match is_small(layout.size()) {
            true => unsafe { MiMalloc.alloc(layout) },
            false => unsafe { System.alloc(layout) },
        })
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        count((layout.size() as isize).saturating_add(OVERHEAD));
        granted(match is_small(layout.size()) {
            true => unsafe { MiMalloc.alloc_zeroed(layout) },
            false => unsafe { System.alloc_zeroed(layout) },
        })
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if is_small(layout.size()) != is_small(size) {
            unsafe {
                let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
                if !moved.is_null() {
                    moved.copy_from_nonoverlapping(block, size.min(layout.size()));
                    self.dealloc(block, layout);
                }
                return moved;
            }
        }
        count(size as isize - layout.size() as isize);
        granted(match is_small(size) {
            true => unsafe { MiMalloc.realloc(block, layout, size) },
            false => unsafe { System.realloc(block, layout, size) },
        })
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize) - OVERHEAD);
        match is_small(layout.size()) {
            true => unsafe { MiMalloc.dealloc(block, layout) },
            false => unsafe { System.dealloc(block, layout) },
        }
    }
}
