//! A USB camera, through V4L2 with mapped buffers.

mod buffers;
mod scene;
#[cfg(test)]
mod tests;
mod v4l2;

use std::io;
use std::path::Path;
use std::time::Duration;

use crate::draw::Picture;
use crate::mock::Severity;
use crate::mock::driver::{Argument, Context, Control, Driver, File, Form, Input, Mapping, Node, Reading, errno};
use buffers::Buffers;
use scene::{Scene, Subject};
use v4l2::*;

const NAME: &str = "camera";
const TEST_CARD: &str = "test card";
const GIVEN: &str = "a given picture";
const MAJOR: u32 = 81;
const FRAME_TIME: Duration = Duration::from_nanos(1_000_000_000 / FRAMES_A_SECOND as u64);

struct Streaming {
    start: Duration,
    next_sequence: u32,
}

#[derive(Default)]
pub struct Camera {
    scene: Scene,
    /// None for the test card.
    subject_name: Option<String>,
    format: Format,
    /// Some courses' cameras send JPEG whatever is asked.
    has_only_jpeg: bool,
    buffers: Option<Buffers>,
    streaming: Option<Streaming>,
}

fn require(condition: bool, error: i32) -> io::Result<()> {
    if condition { Ok(()) } else { Err(errno(error)) }
}

/// What an input puts before the camera, and its name.
fn subject(input: &Input) -> Result<(Subject, Option<String>), String> {
    match input {
        Input::Set(_, path) => Ok((Subject::at(path.as_ref(), None)?, Some(path.clone()))),
        Input::Bytes(_, bytes) => Ok((Subject::of_bytes(bytes)?, Some(GIVEN.into()))),
        _ => Err("the camera takes only a picture".into()),
    }
}

impl Camera {
    /// `path` is a picture or a folder of them. Links there must not leave `boundary`.
    pub fn point_at(&mut self, path: &Path, boundary: Option<&Path>) -> Result<(), String> {
        self.scene = Scene::new(Subject::at(path, boundary).map_err(|message| message + ".")?);
        self.subject_name = Some(path.to_string_lossy().into());
        Ok(())
    }

    pub fn show(&mut self, picture: &Picture) {
        (self.scene, self.subject_name) = (Scene::new(Subject::Given(picture.clone())), Some(GIVEN.into()));
    }

    pub fn send_only_jpeg(&mut self) {
        (self.has_only_jpeg, self.format.encoding) = (true, Encoding::Jpeg);
    }

    fn encodings(&self) -> &'static [Encoding] {
        if self.has_only_jpeg { &[Encoding::Jpeg] } else { &[Encoding::Yuyv, Encoding::Mjpeg] }
    }

    /// uvcvideo in Linux 3.4 refuses a format that the camera lacks. Later ones choose another.
    fn encoding_for(&self, code: u32) -> Option<Encoding> {
        self.encodings().iter().copied().find(|encoding| self.has_only_jpeg || encoding.code() == code)
    }

    /// The requests that only ask what the camera can do.
    fn describe(&self, number: u8, fields: &mut Fields) -> io::Result<()> {
        let first = fields.get(0);
        let is_encoding = |code| self.encodings().iter().any(|encoding| encoding.code() == code);
        match number {
            QUERYCAP => {
                const CAPTURE_AND_STREAMING: u32 = 0x0400_0001;
                for (offset, text) in [(0, "uvcvideo"), (16, "USB camera"), (48, "usb-mock")] {
                    fields.put_text(offset, text);
                }
                fields.put(80, &[0x03_0427, CAPTURE_AND_STREAMING]);
            }
            ENUM_FMT => {
                let encoding = self.encodings().get(first as usize).filter(|_| fields.get(4) == VIDEO_CAPTURE);
                let encoding = *encoding.ok_or(errno(libc::EINVAL))?;
                fields.clear_from(8);
                fields.put(8, &[(encoding != Encoding::Yuyv).into()]);
                fields.put_text(12, encoding.name());
                fields.put(44, &[encoding.code()]);
            }
            ENUM_FRAMESIZES => {
                let size =
                    SIZES.get(first as usize).filter(|_| is_encoding(fields.get(4))).ok_or(errno(libc::EINVAL))?;
                fields.put(8, &[1, size.width, size.height]);
            }
            ENUM_FRAMEINTERVALS => {
                let is_size = SIZES.iter().any(|size| [size.width, size.height] == [fields.get(8), fields.get(12)]);
                require(first == 0 && is_encoding(fields.get(4)) && is_size, libc::EINVAL)?;
                fields.put(16, &[1, 1, FRAMES_A_SECOND]);
            }
            ENUMINPUT => {
                const TYPE_CAMERA: u32 = 2;
                require(first == 0, libc::EINVAL)?;
                fields.clear_from(4);
                fields.put_text(4, "Camera 1");
                fields.put(36, &[TYPE_CAMERA]);
            }
            G_INPUT | S_INPUT => require(first == 0, libc::EINVAL)?,
            G_PARM | S_PARM => {
                const HAS_TIME_PER_FRAME: u32 = 0x1000;
                require(first == VIDEO_CAPTURE, libc::EINVAL)?;
                fields.clear_from(4);
                fields.put(4, &[HAS_TIME_PER_FRAME, 0, 1, FRAMES_A_SECOND]);
            }
            CROPCAP => {
                require(first == VIDEO_CAPTURE, libc::EINVAL)?;
                let whole = [0, 0, self.format.size.width, self.format.size.height];
                fields.put(4, &[&whole[..], &whole, &[1, 1]].concat());
            }
            // It has no controls, such as brightness.
            _ => return Err(errno(libc::EINVAL)),
        }
        Ok(())
    }

    fn negotiate(&mut self, number: u8, fields: &mut Fields, context: &mut Context) -> io::Result<()> {
        require(fields.get(0) == VIDEO_CAPTURE, libc::EINVAL)?;
        let at = fields.format_offset();
        let wanted = match self.encoding_for(fields.get(at + 8)) {
            _ if number == G_FMT => self.format,
            Some(encoding) => Format::nearest(fields.get(at), fields.get(at + 4), encoding),
            None if number == TRY_FMT => return Err(errno(libc::EINVAL)),
            None => {
                let code = fields.get(at + 8).to_le_bytes();
                let problem = format!("VIDIOC_S_FMT with the format \"{}\" fails", code.escape_ascii());
                let remedy = "If yours always sends JPEG, put camera_format = \"jpeg\" in achro.toml";
                context.fault(
                    "format",
                    Severity::Harmless,
                    format!("{problem}: the camera has YUYV and MJPG. {remedy}"),
                );
                return Err(errno(libc::EINVAL));
            }
        };
        if number == S_FMT {
            require(self.buffers.is_none(), libc::EBUSY)?;
            self.format = wanted;
            context.log(
                "ioctl",
                &[],
                format!("{}x{}, {}", wanted.size.width, wanted.size.height, wanted.encoding.name()),
            );
        }
        fields.clear_from(at);
        fields.put(at, &wanted.fields());
        Ok(())
    }

    fn stream(&mut self, file: &File, number: u8, fields: &mut Fields, context: &mut Context) -> io::Result<()> {
        let kind = fields.get(if matches!(number, STREAMON | STREAMOFF) { 0 } else { 4 });
        require(kind == VIDEO_CAPTURE, libc::EINVAL)?;
        require(self.buffers.as_ref().is_none_or(|buffers| buffers.owner == file.id), libc::EBUSY)?;
        let index = fields.get(0) as usize;
        match (number, &mut self.buffers) {
            (REQBUFS, buffers) => {
                require(fields.get(8) == MEMORY_MMAP, libc::EINVAL)?;
                require(self.streaming.is_none(), libc::EBUSY)?;
                *buffers = (index > 0).then(|| Buffers::new(file.id, fields.get(0), self.format.length()));
                fields.put(0, &[buffers.as_ref().map_or(0, Buffers::count)]);
            }
            (STREAMOFF, None) => {}
            (_, None) => return Err(errno(libc::EINVAL)),
            (QUERYBUF, Some(buffers)) => buffers.describe(index, fields)?,
            (QBUF, Some(buffers)) => {
                require(fields.get(fields.sequence_offset() + 4) == MEMORY_MMAP, libc::EINVAL)?;
                buffers.queue(index).and_then(|()| buffers.describe(index, fields))?;
            }
            (DQBUF, Some(buffers)) => {
                require(self.streaming.is_some(), libc::EINVAL)?;
                let index = buffers.take().ok_or(errno(libc::EAGAIN))?;
                buffers.describe(index, fields)?;
            }
            (STREAMON, Some(_)) => {
                self.streaming.get_or_insert(Streaming { start: context.now(), next_sequence: 0 });
                context.log("ioctl", &[], "stream on");
            }
            (_, Some(buffers)) => {
                buffers.return_all();
                self.streaming = None;
                context.log("ioctl", &[], "stream off");
            }
        }
        Ok(())
    }
}

impl Driver for Camera {
    fn name(&self) -> &str {
        NAME
    }

    fn nodes(&self) -> Vec<Node> {
        [7, 0].map(|number| Node::character(format!("/dev/video{number}"), MAJOR, number)).into()
    }

    fn close(&mut self, file: &File, _: &mut Context) {
        if self.buffers.take_if(|buffers| buffers.owner == file.id).is_some() {
            self.streaming = None;
        }
    }

    fn ioctl(
        &mut self,
        file: &mut File,
        request: u32,
        argument: &mut dyn Argument,
        context: &mut Context,
    ) -> io::Result<usize> {
        let request = Request::decode(request, file.word_size).ok_or(errno(libc::ENOTTY))?;
        let mut fields = Fields(vec![0; request.length]);
        if request.is_read_first {
            argument.read(&mut fields.0)?;
        }
        match request.number {
            G_FMT | S_FMT | TRY_FMT => self.negotiate(request.number, &mut fields, context)?,
            REQBUFS | QUERYBUF | QBUF | DQBUF | STREAMON | STREAMOFF => {
                self.stream(file, request.number, &mut fields, context)?;
            }
            number => self.describe(number, &mut fields)?,
        }
        if request.is_written_back {
            argument.write(&fields.0)?;
        }
        Ok(0)
    }

    fn map(&mut self, _: &File, offset: u64, length: usize, _: &mut Context) -> io::Result<Mapping> {
        self.buffers.as_mut().ok_or(errno(libc::EINVAL))?.map(offset, length)
    }

    /// Without a stream, `poll` gives an error, which counts as ready.
    fn is_ready(&self, _: &File) -> bool {
        self.streaming.is_none() || self.buffers.as_ref().is_some_and(Buffers::has_frame)
    }

    fn controls(&self) -> Vec<Control> {
        vec![Control::Setting(NAME.into()), Control::Bytes(NAME.into())]
    }

    fn check(&self, input: &Input) -> Result<(), String> {
        subject(input).map(drop)
    }

    fn input(&mut self, input: &Input, context: &mut Context) {
        if let Ok((subject, name)) = subject(input) {
            context.log("set", &[], name.as_deref().unwrap_or(TEST_CARD));
            (self.scene, self.subject_name) = (Scene::new(subject), name);
        }
    }

    fn readings(&self) -> Vec<Reading> {
        let name = self.subject_name.as_deref().unwrap_or(TEST_CARD);
        vec![Reading::new(NAME, Form::Picture, name).meaning(name.rsplit('/').next().unwrap_or(name))]
    }

    fn is_optional(&self) -> bool {
        self.subject_name.is_none()
    }

    fn next_change(&self, _: Duration) -> Option<Duration> {
        self.streaming.as_ref().map(|streaming| streaming.start + FRAME_TIME * (streaming.next_sequence + 1))
    }

    fn tick(&mut self, context: &mut Context) {
        let (Some(streaming), Some(buffers), now) = (&mut self.streaming, &mut self.buffers, context.now()) else {
            return;
        };
        let exposed = (now.saturating_sub(streaming.start).as_nanos() / FRAME_TIME.as_nanos()) as u32;
        // With no buffer in the queue, a frame is lost.
        if exposed > std::mem::replace(&mut streaming.next_sequence, exposed) && buffers.has_room() {
            let report = |message| context.fault("picture", Severity::Harmless, message);
            buffers.fill(self.scene.frame(self.format, now, report), exposed - 1, now);
        }
    }
}
