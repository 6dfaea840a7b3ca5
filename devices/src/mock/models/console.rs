//! The text console, which draws on the screen until it is told not to.

use std::io;

use crate::backend::abi;
use crate::mock::driver::{Argument, Context, Driver, File, Node, errno};

#[derive(Default)]
pub struct Console {
    pub is_hidden: bool,
}

impl Driver for Console {
    fn name(&self) -> &str {
        "console"
    }

    fn nodes(&self) -> Vec<Node> {
        vec![Node::character(crate::screen::CONSOLE, 4, 0)]
    }

    fn read(&mut self, _: &mut File, _: &mut [u8], _: &mut Context) -> io::Result<usize> {
        Err(errno(libc::EAGAIN))
    }

    fn write(&mut self, _: &mut File, bytes: &[u8], _: &mut Context) -> io::Result<usize> {
        Ok(bytes.len())
    }

    fn ioctl(&mut self, _: &mut File, request: u32, argument: &mut dyn Argument, _: &mut Context) -> io::Result<usize> {
        if request != abi::KDSETMODE {
            return Err(errno(libc::ENOTTY));
        }
        self.is_hidden = argument.value() == abi::KD_GRAPHICS;
        Ok(0)
    }
}
