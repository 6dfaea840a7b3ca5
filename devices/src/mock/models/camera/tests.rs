use crate::draw::{Canvas, Color, Picture, Point, Size};
use crate::mock::MockKit;
use crate::mock::driver::{Direct, RawFile};
use proptest::prelude::*;

use super::*;

fn open(word_size: usize) -> (MockKit, RawFile) {
    let kit = MockKit::gec6818();
    kit.clock().hold();
    kit.clock().finish();
    let file = kit.open("/dev/video7", libc::O_RDWR).unwrap();
    file.set_word_size(word_size);
    (kit, file)
}

/// Makes a call whose structure starts with these numbers.
fn call(file: &RawFile, request: u32, start: &[u32]) -> Result<Fields, i32> {
    let mut fields = Fields(vec![0; (request >> 16 & 0x3FFF) as usize]);
    fields.put(0, start);
    file.ioctl(request, &mut Direct::Buffer(&mut fields.0)).map_err(|error| error.raw_os_error().unwrap())?;
    Ok(fields)
}

/// Streams one frame to a program of 32 bits.
fn frame(kit: &MockKit, file: &RawFile, code: [u8; 4]) -> Vec<u8> {
    call(file, 0xC0CC_5605, &[1, 160, 120, u32::from_le_bytes(code)]).unwrap();
    call(file, 0xC014_5608, &[1, 1, 1]).unwrap();
    call(file, 0xC044_560F, &[0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]).unwrap();
    call(file, 0x4004_5612, &[1]).unwrap();
    assert_eq!((file.is_ready(), call(file, 0xC044_5611, &[0, 1]).err()), (false, Some(libc::EAGAIN)));
    kit.clock().step(FRAME_TIME + FRAME_TIME / 2);
    let mut bytes = vec![0; call(file, 0xC044_5611, &[0, 1]).unwrap().get(8) as usize];
    file.map(0, 38_400).unwrap().memory.read(0, &mut bytes);
    call(file, 0x4004_5613, &[1]).and(call(file, 0xC014_5608, &[0, 1, 1])).unwrap();
    bytes
}

#[test]
fn a_picture_of_any_shape_fills_the_frame_in_both_encodings() {
    let (kit, file) = open(4);
    for size in [Size::new(1, 1), Size::new(3000, 2), Size::new(50, 900)] {
        let mut canvas = Canvas::new(size);
        canvas.fill_all(Color::new(255, 0, 0));
        kit.input(&Input::Bytes(NAME.into(), canvas.to_picture().to_bmp())).unwrap();
        assert!(frame(&kit, &file, *b"YUYV") == [82, 90, 82, 240].repeat(9600));
        let corner = Picture::from_bytes(&frame(&kit, &file, *b"MJPG")).unwrap().to_rgb();
        assert!(corner.len() == 57_600 && corner[0] > 250 && corner[1] < 5, "{:?}", &corner[..3]);
    }
    let refusal = kit.input(&Input::Bytes(NAME.into(), b"GIF89a".into())).unwrap_err();
    assert!(refusal.starts_with("the picture is a GIF"), "{refusal}");
}

#[test]
fn the_test_card_moves_and_a_folder_is_shown_in_turn() {
    let (kit, file) = open(4);
    let next = |ms| {
        kit.clock().step(Duration::from_millis(ms));
        Picture::from_bytes(&frame(&kit, &file, *b"MJPG")).unwrap()
    };
    assert_ne!(next(0), next(100));
    let folder = tempfile::tempdir().unwrap();
    for (name, level) in [("a.bmp", 0), ("b.BMP", 255)] {
        let mut canvas = Canvas::new(Size::new(4, 3));
        canvas.fill_all(Color::new(level, level, level));
        canvas.to_picture().save(folder.path().join(name)).unwrap();
    }
    std::fs::write(folder.path().join("notes.txt"), "").unwrap();
    kit.input(&Input::Set(NAME.into(), folder.path().to_str().unwrap().into())).unwrap();
    let [black, white] = [0, 255].map(|level| Some(Color::new(level, level, level)));
    assert_eq!([0, 1000, 1000].map(|ms| next(ms).pixel(Point::zero())), [black, white, black]);
}

#[test]
fn each_layout_is_only_for_its_own_programs() {
    for (word_size, request, offset_at, length_at) in
        [(4, 0xC044_5609, 52, 56), (4, 0xC050_5609, 64, 68), (8, 0xC058_5609, 64, 72)]
    {
        let (_kit, file) = open(word_size);
        assert_eq!(call(&file, 0xC014_5608, &[u32::MAX, 1, 1]).unwrap().get(0), 32);
        let buffer = call(&file, request, &[2, 1]).unwrap();
        assert_eq!([buffer.get(offset_at), buffer.get(length_at)], [2 * 614_400, 614_400]);
        file.set_word_size(12 - word_size);
        assert_eq!(call(&file, request, &[2, 1]).err(), Some(libc::ENOTTY));
    }
}

#[test]
fn a_format_is_chosen_as_by_uvcvideo_unless_the_camera_has_only_jpeg() {
    let (kit, file) = open(4);
    let set = |width, height, code: &[u8; 4]| {
        let fields = call(&file, 0xC0CC_5605, &[1, width, height, u32::from_le_bytes(*code)])?;
        Ok((fields.get(4), fields.get(12).to_le_bytes()))
    };
    assert_eq!([b"RGB3", b"RGBP", &[0; 4]].map(|code| set(640, 480, code)), [Err(libc::EINVAL); 3]);
    assert!(kit.faults()[0].message.contains("camera_format"));
    assert_eq!([set(800, 200, b"YUYV"), set(0, 0, b"MJPG")], [Ok((320, *b"YUYV")), Ok((160, *b"MJPG"))]);
    assert_eq!(call(&file, 0x8068_5600, &[]).unwrap().get(84), 0x0400_0001);

    let kit = kit.with_jpeg_camera();
    assert_eq!(set(640, 480, b"RGB3"), Ok((640, *b"JPEG")));
    assert!(frame(&kit, &file, *b"YUYV").starts_with(&[0xFF, 0xD8]));
}

proptest! {
    #[test]
    fn any_calls_give_an_errno_or_an_answer(
        is_wide: bool,
        calls in prop::collection::vec((0..22_usize, prop::collection::vec(prop_oneof![8 => Just(1), 2 => 0..4_u32, 1 => any::<u32>()], 22), any::<bool>()), 0..30),
    ) {
        let word_size = if is_wide { 8 } else { 4 };
        let (kit, file) = open(word_size);
        let shapes = (1..4).flat_map(|direction| (1..53).map(move |words| direction << 30 | words << 18 | 0x5600));
        let known = |number: u32| shapes.clone().map(|shape| shape | number).find(|&request| Request::decode(request, word_size).is_some());
        let requests: Vec<_> = (0..=75).filter_map(known).collect();
        for (index, start, is_wild) in calls {
            if is_wild {
                prop_assert_eq!(file.ioctl(requests[index], &mut Direct::Value(8)).unwrap_err().raw_os_error(), Some(libc::EFAULT));
                prop_assert!(file.map(start[0].into(), usize::MAX).is_err());
            } else if let Err(error) = call(&file, requests[index], &start) {
                prop_assert!([libc::EINVAL, libc::EBUSY, libc::EAGAIN].contains(&error));
            }
            kit.clock().step(FRAME_TIME);
        }
    }
}
