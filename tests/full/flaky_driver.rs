//! Mesa's software Vulkan driver with faults to order. It is compiled by itself, and carom loads it like any driver.
//!
//! Files in the working folder give the orders:
//!
//! | File | Effect |
//! |---|---|
//! | `once-vkName`, `always-vkName` | That call returns the `VkResult` in the file. The first kind is then removed |
//! | `srgb-only` | Surfaces offer one format, which is sRGB |
//! | `small-textures` | Textures are at most 2048 pixels a side |
//! | `small-memory` | There is no room for a vertex buffer of a megabyte |
//!
//! As with a real driver, a device that is lost stays lost, until another is made.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::fs;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Any Vulkan call of up to six handles, numbers and pointers. On 64-bit Linux they all travel in registers.
type Call = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize) -> i32;
type Lookup = unsafe extern "C" fn(usize, *const c_char) -> usize;

/// The calls that it stands in front of, each beside its stand-in. The six after the first can tell of a loss.
const CALLS: [(&str, Call); 11] = [
    ("vkCreateDevice", stand_in::<0>),
    ("vkQueueSubmit", stand_in::<1>),
    ("vkWaitSemaphores", stand_in::<2>),
    ("vkGetSemaphoreCounterValue", stand_in::<3>),
    ("vkAcquireNextImageKHR", stand_in::<4>),
    ("vkQueuePresentKHR", stand_in::<5>),
    ("vkCreateSwapchainKHR", stand_in::<6>),
    ("vkCreateBuffer", stand_in::<7>),
    ("vkCreateImage", stand_in::<8>),
    ("vkGetPhysicalDeviceSurfaceFormatsKHR", stand_in::<9>),
    ("vkGetPhysicalDeviceProperties", stand_in::<10>),
];

/// Where Mesa has those calls, and `vkGetDeviceProcAddr`.
static REAL: [AtomicUsize; CALLS.len()] = [const { AtomicUsize::new(0) }; CALLS.len()];
static DEVICE_LOOKUP: AtomicUsize = AtomicUsize::new(0);

const DEVICE_LOST: i32 = -4;
static IS_LOST: AtomicBool = AtomicBool::new(false);

unsafe extern "C" {
    fn dlopen(file: *const c_char, mode: c_int) -> *mut c_void;
    fn dlsym(library: *mut c_void, name: *const c_char) -> usize;
}

unsafe fn mesa(name: &CStr) -> usize {
    unsafe { dlsym(dlopen(c"libvulkan_lvp.so".as_ptr(), 1), name.as_ptr()) }
}

unsafe extern "C" fn stand_in<const N: usize>(a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> i32 {
    let (name, is_ordered) = (CALLS[N].0, |order| fs::exists(order).unwrap());
    let once = format!("once-{name}");
    if let Ok(result) = fs::read_to_string(&once).or_else(|_| fs::read_to_string(format!("always-{name}")))
        && let Ok(result) = result.trim().parse()
    {
        fs::remove_file(once).ok();
        IS_LOST.fetch_or(result == DEVICE_LOST, Relaxed);
        return result;
    }
    match N {
        0 => IS_LOST.store(false, Relaxed),
        1..=6 if IS_LOST.load(Relaxed) => return DEVICE_LOST,
        _ => {}
    }
    // The offsets, in words, are those of `VkBufferCreateInfo`, `VkSurfaceFormatKHR` and `VkPhysicalDeviceProperties`.
    let word = |address: usize, offset| unsafe { (address as *mut u32).add(offset) };
    unsafe {
        match name {
            "vkCreateBuffer" if is_ordered("small-memory") && *word(b, 6) >= 1 << 20 && *word(b, 8) & 0x80 != 0 => -2,
            "vkGetPhysicalDeviceSurfaceFormatsKHR" if is_ordered("srgb-only") => {
                *word(c, 0) = 1;
                if d != 0 {
                    (*word(d, 0), *word(d, 1)) = (50, 0);
                }
                0
            }
            _ => {
                let result = std::mem::transmute::<usize, Call>(REAL[N].load(Relaxed))(a, b, c, d, e, f);
                if name == "vkGetPhysicalDeviceProperties" && is_ordered("small-textures") {
                    *word(b, 75) = 2048;
                }
                result
            }
        }
    }
}

/// Asks Mesa's `lookup` for a call, and gives its stand-in if it has one.
unsafe fn look_up(lookup: usize, owner: usize, name: *const c_char) -> usize {
    let real = unsafe { std::mem::transmute::<usize, Lookup>(lookup)(owner, name) };
    let name = unsafe { CStr::from_ptr(name) }.to_str().unwrap();
    // Older versions of Vulkan have some of the calls as extensions.
    match CALLS.iter().position(|call| [name, name.trim_end_matches("KHR")].contains(&call.0)) {
        _ if real == 0 => 0,
        Some(index) => {
            REAL[index].store(real, Relaxed);
            CALLS[index].1 as usize
        }
        None if name == "vkGetDeviceProcAddr" => {
            DEVICE_LOOKUP.store(real, Relaxed);
            look_up_for_device as Lookup as usize
        }
        None => real,
    }
}

unsafe extern "C" fn look_up_for_device(device: usize, name: *const c_char) -> usize {
    unsafe { look_up(DEVICE_LOOKUP.load(Relaxed), device, name) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn vk_icdGetInstanceProcAddr(instance: usize, name: *const c_char) -> usize {
    unsafe { look_up(mesa(c"vk_icdGetInstanceProcAddr"), instance, name) }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn vk_icdNegotiateLoaderICDInterfaceVersion(version: *mut u32) -> i32 {
    type Negotiate = unsafe extern "C" fn(*mut u32) -> i32;
    unsafe {
        // From version 7 on, the loader would look for more entry points than these two.
        *version = (*version).min(5);
        std::mem::transmute::<usize, Negotiate>(mesa(c"vk_icdNegotiateLoaderICDInterfaceVersion"))(version)
    }
}
