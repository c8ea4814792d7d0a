//! A wrapper around Mesa's software Vulkan driver that injects failures. It is compiled separately, and carom loads it
//! like any driver.
//!
//! Files in the working folder control it:
//!
//! | File | Effect |
//! |---|---|
//! | `once-vkName`, `always-vkName` | That call returns the `VkResult` in the file. A `once-` file is then deleted |
//! | `srgb-only` | Surfaces offer one format, which is sRGB |
//! | `small-textures` | Textures are at most 2048 pixels a side |
//! | `small-memory` | Creating a vertex buffer of a megabyte or more fails |
//!
//! As with a real driver, a lost device stays lost until another is created.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::fs;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Any Vulkan function of up to six handles, integers and pointers. On 64-bit Linux all are passed in registers.
type Call = unsafe extern "C" fn(usize, usize, usize, usize, usize, usize) -> i32;
type Lookup = unsafe extern "C" fn(usize, *const c_char) -> usize;

/// The intercepted functions, each with its hook. Those at indices 1 to 6 can report a lost device.
const CALLS: [(&str, Call); 11] = [
    ("vkCreateDevice", hook::<0>),
    ("vkQueueSubmit", hook::<1>),
    ("vkWaitSemaphores", hook::<2>),
    ("vkGetSemaphoreCounterValue", hook::<3>),
    ("vkAcquireNextImageKHR", hook::<4>),
    ("vkQueuePresentKHR", hook::<5>),
    ("vkCreateSwapchainKHR", hook::<6>),
    ("vkCreateBuffer", hook::<7>),
    ("vkCreateImage", hook::<8>),
    ("vkGetPhysicalDeviceSurfaceFormatsKHR", hook::<9>),
    ("vkGetPhysicalDeviceProperties", hook::<10>),
];

/// The addresses of Mesa's versions of `CALLS`, and of its `vkGetDeviceProcAddr`.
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

unsafe extern "C" fn hook<const N: usize>(a: usize, b: usize, c: usize, d: usize, e: usize, f: usize) -> i32 {
    let (name, is_enabled) = (CALLS[N].0, |quirk| fs::exists(quirk).unwrap());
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
            "vkCreateBuffer" if is_enabled("small-memory") && *word(b, 6) >= 1 << 20 && *word(b, 8) & 0x80 != 0 => -2,
            "vkGetPhysicalDeviceSurfaceFormatsKHR" if is_enabled("srgb-only") => {
                *word(c, 0) = 1;
                if d != 0 {
                    (*word(d, 0), *word(d, 1)) = (50, 0);
                }
                0
            }
            _ => {
                let result = std::mem::transmute::<usize, Call>(REAL[N].load(Relaxed))(a, b, c, d, e, f);
                if name == "vkGetPhysicalDeviceProperties" && is_enabled("small-textures") {
                    *word(b, 75) = 2048;
                }
                result
            }
        }
    }
}

/// Looks a function up with Mesa's `lookup`, and returns its hook if it has one.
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
