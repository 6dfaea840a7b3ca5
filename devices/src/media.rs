//! Finding the camera and the sound card. A diagnosis does that without their features.

use crate::backend::abi::u32_at;
use crate::backend::{Access, Backend, Node};
use crate::{Error, ErrorKind, Result};

pub const DSP_NODE: &str = "/dev/dsp";
/// The GEC6818's lower numbers belong to its processor's own video units, so they are tried last.
const USUAL_NUMBER: u8 = 7;
const QUERYCAP: u32 = 0x8068_5600;
const CAPTURE_AND_STREAMING: u32 = 0x0400_0001;
const HAS_DEVICE_CAPS: u32 = 0x8000_0000;

/// The first video device that can stream pictures, and its name.
pub fn find_camera(backend: &Backend) -> Result<(Node, String)> {
    let names = backend.os().list("/dev");
    let mut refusal = None;
    for name in (USUAL_NUMBER..64)
        .chain(0..USUAL_NUMBER)
        .map(|number| format!("video{number}"))
        .filter(|name| names.contains(name))
    {
        let opened = Node::open(backend, &format!("/dev/{name}"), Access::ReadWrite, "Plug the camera in again.");
        match opened.and_then(|node| Ok((node.query::<104>(QUERYCAP)?, node))) {
            Ok((facts, node)) => {
                let own = u32_at(&facts, if u32_at(&facts, 84) & HAS_DEVICE_CAPS == 0 { 84 } else { 88 });
                if own & CAPTURE_AND_STREAMING == CAPTURE_AND_STREAMING {
                    return Ok((node, String::from_utf8_lossy(&facts[16..48]).replace('\0', "")));
                }
            }
            Err(error) => refusal = refusal.or(Some(error)),
        }
    }
    let message = "No /dev/video* is a camera. Plug in a USB camera; `dmesg` shows whether the kernel took it.";
    Err(refusal.unwrap_or_else(|| Error::new(ErrorKind::DriverNotLoaded, message)))
}

pub fn open_dsp(backend: &Backend) -> Result<Node> {
    let remedy = "The library plays through OSS. Load it with `modprobe snd-pcm-oss`, or start aplay.";
    Node::open(backend, DSP_NODE, Access::Write, remedy).map_err(Error::missing_means_no_driver)
}
