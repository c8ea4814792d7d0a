//! The `carom` command.

fn main() -> std::process::ExitCode {
    // Without this folder, as in containers and over ssh, Mesa's layer for choosing between GPUs
    // prints "error: XDG_RUNTIME_DIR is invalid" although nothing is wrong.
    if ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].iter().all(|name| std::env::var_os(name).is_none()) {
        // SAFETY: no other thread has started.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
    // wgpu and egui panic on a failed device, which is then reported as an ordinary error.
    #[cfg(feature = "gpu")]
    {
        let print = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            if !carom::gpu::is_guarding_failed_device() {
                print(panic);
            }
        }));
    }
    carom::cli::main()
}
