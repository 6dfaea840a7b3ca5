//! Shapes with smooth edges. They blend with what is below, so repaint the background before drawing one again.
//!
//! Only IEEE arithmetic and square roots are used, so ARM and x86 give the same pixels. This module is for the other
//! achro crates, and is not an interface.

use crate::draw::{Canvas, Color, Point, Rectangle, Size};

/// A place between pixels: the middle of the top left pixel is `[0.5, 0.5]`.
pub type Spot = [f32; 2];

/// A negative width or height gives an empty rectangle.
pub fn rect(x: i32, y: i32, width: i32, height: i32) -> Rectangle {
    Rectangle::new(Point::new(x, y), Size::new(width.max(0) as u32, height.max(0) as u32))
}

pub fn middle_of(area: Rectangle) -> Spot {
    let Rectangle { top_left, size } = area;
    [top_left.x as f32 + size.width as f32 / 2.0, top_left.y as f32 + size.height as f32 / 2.0]
}

pub fn rounded(canvas: &mut Canvas, area: Rectangle, radius: i32, color: Color) {
    let (Point { x: left, y: top }, width, height) = (area.top_left, area.size.width as i32, area.size.height as i32);
    let radius = radius.min(width / 2).min(height / 2).max(0);
    canvas.fill(rect(left, top + radius, width, height - 2 * radius), color);
    for (y, center_y) in [(top, radius), (top + height - radius, 0)] {
        canvas.fill(rect(left + radius, y, width - 2 * radius, radius), color);
        for (x, center_x) in [(left, radius), (left + width - radius, 0)] {
            let center = [(x + center_x) as f32, (y + center_y) as f32];
            paint(canvas, rect(x, y, radius, radius), color, |at| distance(at, center) - radius as f32);
        }
    }
}

pub fn disc(canvas: &mut Canvas, center: Spot, radius: f32, color: Color) {
    paint(canvas, around(&[center], radius), color, |at| distance(at, center) - radius);
}

/// A circle's outline; `radius` is that of the middle of the line.
pub fn ring(canvas: &mut Canvas, center: Spot, radius: f32, width: f32, color: Color) {
    let area = around(&[center], radius + width / 2.0);
    paint(canvas, area, color, |at| (distance(at, center) - radius).abs() - width / 2.0);
}

/// Straight lines through `points`, with round ends and joints.
pub fn stroke(canvas: &mut Canvas, points: &[Spot], width: f32, color: Color) {
    paint(canvas, around(points, width / 2.0), color, |at| {
        points.windows(2).map(|ends| to_segment(at, ends[0], ends[1])).fold(f32::MAX, f32::min) - width / 2.0
    });
}

/// A filled convex polygon, whose corners go round clockwise.
pub fn polygon(canvas: &mut Canvas, corners: &[Spot], color: Color) {
    let edge = |(&from, &to): (&Spot, &Spot)| {
        let length = distance(from, to).max(f32::EPSILON);
        (from, [(to[1] - from[1]) / length, (from[0] - to[0]) / length])
    };
    let edges: Vec<_> = corners.iter().zip(corners.iter().cycle().skip(1)).map(edge).collect();
    paint(canvas, around(corners, 0.0), color, |at| {
        let outside = |(from, normal): &(Spot, Spot)| (at[0] - from[0]) * normal[0] + (at[1] - from[1]) * normal[1];
        edges.iter().map(outside).fold(f32::MIN, f32::max)
    });
}

/// `outside` says how far a spot is from the shape's edge; it is negative inside.
fn paint(canvas: &mut Canvas, area: Rectangle, color: Color, outside: impl Fn(Spot) -> f32) {
    // The cast saturates, which is the clamp that is wanted.
    canvas.shade(area, color, &|at: Point| ((0.5 - outside([at.x as f32 + 0.5, at.y as f32 + 0.5])) * 255.0) as u8);
}

fn distance(from: Spot, to: Spot) -> f32 {
    let (x, y) = (to[0] - from[0], to[1] - from[1]);
    (x * x + y * y).sqrt()
}

fn to_segment(at: Spot, from: Spot, to: Spot) -> f32 {
    let (x, y) = (to[0] - from[0], to[1] - from[1]);
    let along = (((at[0] - from[0]) * x + (at[1] - from[1]) * y) / (x * x + y * y).max(f32::EPSILON)).clamp(0.0, 1.0);
    distance(at, [from[0] + along * x, from[1] + along * y])
}

/// The pixels that reach to within `margin` of the points' bounds.
fn around(points: &[Spot], margin: f32) -> Rectangle {
    let span = |axis: usize| {
        let values = || points.iter().map(|point| point[axis]);
        let (low, high) = (values().fold(1e6, f32::min) - margin, values().fold(-1e6, f32::max) + margin);
        (low.floor() as i32, high.ceil() as i32)
    };
    let ((left, right), (top, bottom)) = (span(0), span(1));
    rect(left, top, right - left, bottom - top)
}
