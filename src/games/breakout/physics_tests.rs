use proptest::prelude::*;

use super::*;

const GRAVITY: i32 = PX / 100;

fn world(map: &str) -> World {
    World::new(&Map::parse(map).unwrap(), GRAVITY, 60 * PX)
}

/// Two small bricks in the top left corner, out of the way until they are thrown.
fn open_field() -> World {
    world(&format!("##........{}", "\n.".repeat(9)))
}

fn tick_until(world: &mut World, done: impl Fn(&World, &Contacts) -> bool) -> Contacts {
    (0..2000).find_map(|_| Some(world.tick()).filter(|contacts| done(world, contacts))).expect("it never happened")
}

fn throw_ball(world: &mut World, centre: Pair, speed: Pair) {
    world.ball = Body { centre, speed, ..world.ball };
}

#[test]
fn the_grid_fills_the_top_half_with_gaps() {
    let world = world("##\n##");
    let [first, _, _, last] = world.bricks() else { panic!() };
    assert_eq!((first.body.low(X), first.body.low(Y)), (3 * PX / 2, 3 * PX / 2));
    assert_eq!((last.body.low(X) - first.body.high(X), last.body.low(Y) - first.body.high(Y)), (3 * PX, 3 * PX));
    assert_eq!((last.body.high(X), last.body.high(Y)), (WIDTH - 3 * PX / 2, HEIGHT / 2 - 3 * PX / 2));
    assert_eq!(world.cap(), 2_966_479);
}

#[test]
fn a_resting_brick_reflects_the_ball_and_falls_from_rest() {
    let mut world = world("#");
    throw_ball(&mut world, [100 * PX, 228 * PX], [PX, -2 * PX]);
    assert_eq!(world.tick().loosened, 1);
    assert_eq!(world.ball.speed, [PX, 2 * PX - GRAVITY]);
    assert_eq!((world.bricks[0].state, world.bricks[0].body.speed), (BrickState::Loose, [0, GRAVITY]));
}

#[test]
fn the_ball_hits_the_squarer_of_two_bricks() {
    let mut world = world("##");
    throw_ball(&mut world, [251 * PX, 228 * PX], [0, -2 * PX]);
    world.tick();
    assert_eq!([world.bricks[0].state, world.bricks[1].state], [BrickState::Resting, BrickState::Loose]);
}

#[test]
fn the_ball_destroys_a_loose_brick_and_rebounds_as_the_lighter() {
    let mut world = open_field();
    world.throw_brick(0, [300 * PX, 200 * PX], [0, 0]);
    throw_ball(&mut world, [267 * PX, 200 * PX], [3 * PX / 2, 0]);
    assert_eq!(world.tick().destroyed, [0]);
    assert_eq!((world.ball.speed[X], world.bricks_left()), (-PX, 1));
}

#[test]
fn bodies_that_are_not_approaching_do_not_collide() {
    let mut world = open_field();
    world.throw_brick(0, [300 * PX, 200 * PX], [2 * PX, 0]);
    throw_ball(&mut world, [268 * PX, 200 * PX], [PX, 0]);
    assert_eq!(world.tick(), Contacts::default());
    assert_eq!((world.ball.speed[X], world.bricks[0].body.speed[X]), (PX, 2 * PX));
}

#[test]
fn a_falling_brick_loosens_the_one_below_for_no_score() {
    let mut world = world("#..\n#..");
    world.throw_brick(0, world.bricks[0].body.centre, [0, 0]);
    let contacts = tick_until(&mut world, |world, _| world.bricks[1].state == BrickState::Loose);
    assert_eq!(contacts.with_bricks(), 0);
    assert!(world.bricks[0].body.speed[Y] < 0);
}

#[test]
fn a_brick_that_passes_the_floor_is_gone() {
    let mut world = open_field();
    world.throw_brick(0, [50 * PX, 400 * PX], [0, 0]);
    assert_eq!(tick_until(&mut world, |world, _| world.bricks_left() == 1).with_bricks(), 0);
}

#[test]
fn the_bar_sends_the_ball_up_and_shares_its_speed() {
    let mut world = open_field();
    throw_ball(&mut world, [250 * PX, BALL_ON_BAR], [PX / 2, PX]);
    world.bar.speed[X] = 2 * PX;
    assert!(world.tick().bar);
    assert_eq!((world.ball.speed, world.bar.speed[X]), ([3 * PX / 2, -world.cap], PX));
}

#[test]
fn the_ball_never_leaves_the_bar_straight_up() {
    for sideways in [0, 1, -1] {
        let mut world = open_field();
        throw_ball(&mut world, [250 * PX, BALL_ON_BAR], [sideways, PX]);
        world.tick();
        assert_eq!(world.ball.speed[X].abs(), 296_648);
    }
}

#[test]
fn the_bar_sends_a_brick_half_as_high() {
    let mut world = open_field();
    throw_ball(&mut world, [400 * PX, 100 * PX], [0, 0]);
    world.throw_brick(0, [250 * PX, 400 * PX], [0, PX]);
    tick_until(&mut world, |world, _| world.bricks[0].body.speed[Y] < 0);
    assert_eq!(world.bricks[0].body.speed, [0, -2_097_617]);
}

#[test]
fn the_bar_shoves_what_is_beside_it_but_not_through_the_wall() {
    let mut world = open_field();
    throw_ball(&mut world, [300 * PX, 430 * PX], [0, PX]);
    world.bar.speed[X] = 50 * PX;
    world.tick();
    assert_eq!((world.bar.centre[X], world.ball.speed[X]), (300 * PX, world.cap));
    for _ in 0..4 {
        world.bar.speed[X] = 50 * PX;
        world.tick();
    }
    assert_eq!((world.bar.high(X), world.ball.high(X)), (world.ball.low(X), WIDTH));
}

/// Every body by its index, checked against every other without the grid.
fn bodies(world: &World) -> Vec<(usize, Body)> {
    let bricks = world.bricks.iter().map(|brick| (brick.state != BrickState::Gone).then_some(brick.body));
    let all = [Some(world.ball), Some(world.bar)].into_iter().chain(bricks);
    all.enumerate().filter_map(|(index, body)| Some((index, body?))).collect()
}

/// A map of any size with about 30 bricks close together, the loose ones at any speed.
fn busy_world() -> impl Strategy<Value = World> {
    let brick = (0..6_usize, 0..8_usize, any::<bool>(), [-100..=100, -100..=100]);
    let gravity = prop_oneof![Just(PX / 200), Just(PX / 50)];
    (1..=48_usize, 1..=24_usize, gravity, prop::collection::vec(brick, 1..50)).prop_map(
        |(columns, rows, gravity, bricks)| {
            let mut cells = vec![vec!['.'; columns]; rows];
            for (row, column, ..) in &bricks {
                cells[rows - 1 - row % rows][(columns / 2 + column) % columns] = '#';
            }
            let text: String = cells.iter().flat_map(|row| row.iter().chain(&['\n'])).collect();
            let mut world = World::new(&Map::parse(&text).unwrap(), gravity, 60 * PX);
            world.ball.speed = [world.cap / 3, -world.cap];
            for (index, (_, _, loose, speed)) in bricks.into_iter().enumerate().take(world.bricks.len()) {
                if loose {
                    world.throw_brick(index, world.bricks[index].body.centre, speed.map(|s| s * world.cap / 100));
                }
            }
            world
        },
    )
}

proptest! {
    #[test]
    fn a_rebound_conserves_momentum_and_energy(
        masses in prop_oneof![Just((1, 5)), Just((5, 1)), Just((5, 5))],
        a in -5 * PX..5 * PX,
        b in -5 * PX..5 * PX,
    ) {
        let after = rebound((masses.0, a), (masses.1, b));
        prop_assert_eq!(masses.0 * after.0 + masses.1 * after.1, masses.0 * a + masses.1 * b);
        let energy = |mass: i32, speed: i32| f64::from(mass) * (f64::from(speed) / f64::from(PX)).powi(2) / 2.0;
        let change = energy(masses.0, after.0) + energy(masses.1, after.1) - energy(masses.0, a) - energy(masses.1, b);
        // Speeds are whole millionths of a pixel, which can cost this much of an energy of up to 125.
        prop_assert!(change.abs() < 2.5e-4, "{change}");
    }

    #[test]
    fn a_collision_in_the_field_conserves_momentum_and_energy(
        with_ball: bool,
        axis in X..=Y,
        aside in -15 * PX..15 * PX,
        speeds in [PX / 10..PX, -PX..0],
    ) {
        let mut world = open_field();
        world.gravity = 0;
        let mover = if with_ball { Thing::Ball } else { Thing::Brick(1) };
        let (mut centre, mut velocities) = ([250 * PX, 200 * PX], [[0; 2]; 2]);
        (velocities[0][axis], velocities[1][axis]) = speeds.into();
        world.throw_brick(0, centre, velocities[1]);
        centre[axis] -= 50 * PX;
        centre[1 - axis] += aside;
        match mover {
            Thing::Brick(index) => world.throw_brick(index, centre, velocities[0]),
            _ => throw_ball(&mut world, centre, velocities[0]),
        }
        tick_until(&mut world, |world, _| world.bricks[0].body.speed != velocities[1]);
        let (a, b) = (world.body(mover).speed, world.bricks[0].body.speed);
        let mass = if with_ball { 1 } else { 5 };
        prop_assert_eq!((a[1 - axis], b[1 - axis]), (0, 0));
        prop_assert_eq!(mass * a[axis] + 5 * b[axis], mass * speeds[0] + 5 * speeds[1]);
        let energy = |a: i32, b: i32| f64::from(mass) * f64::from(a).powi(2) + 5.0 * f64::from(b).powi(2);
        prop_assert!((energy(a[axis], b[axis]) / energy(speeds[0], speeds[1]) - 1.0).abs() < 1e-3);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: ProptestConfig::default().cases / 8, ..ProptestConfig::default() })]

    #[test]
    fn the_shortcut_for_a_falling_brick_changes_no_game(mut world in busy_world()) {
        for brick in world.bricks.iter_mut().step_by(2) {
            brick.body.speed[X] = 0;
        }
        let mut plain = world.clone();
        for _ in 0..400 {
            let mut contacts = Contacts::default();
            plain.move_bar(&mut contacts);
            plain.move_under_gravity(Thing::Ball, &mut contacts);
            for index in (0..plain.bricks.len()).rev() {
                if plain.bricks[index].state == BrickState::Loose {
                    plain.move_under_gravity(Thing::Brick(index), &mut contacts);
                }
            }
            prop_assert_eq!(world.tick(), contacts);
            prop_assert_eq!(bodies(&world), bodies(&plain));
        }
    }

    #[test]
    fn every_tick_ends_and_nothing_passes_through_anything(
        mut world in busy_world(),
        strokes in prop::collection::vec(-100 * PX..100 * PX, 60),
    ) {
        let mut before = bodies(&world);
        for tick in 0..600 {
            world.bar.speed[X] = strokes[tick / 10] >> (tick / 100);
            world.tick();
            let now = bodies(&world);
            prop_assert_eq!(now.len() - 2, world.bricks_left());
            before.retain(|(index, _)| now.iter().any(|(other, _)| other == index));
            for (i, (index, a)) in now.iter().enumerate() {
                prop_assert!(a.low(X) >= 0 && a.high(X) <= WIDTH && a.low(Y) >= 0);
                prop_assert!(*index == 1 || a.speed.iter().all(|speed| speed.abs() <= world.cap));
                for (j, (_, b)) in now.iter().enumerate().take(i) {
                    prop_assert!(!a.overlaps(b));
                    for axis in [X, Y] {
                        let was_ahead = before[i].1.gap_to(&before[j].1, axis, 1).is_some();
                        let was_behind = before[i].1.gap_to(&before[j].1, axis, -1).is_some();
                        prop_assert!(!(was_ahead && a.gap_to(b, axis, -1).is_some()));
                        prop_assert!(!(was_behind && a.gap_to(b, axis, 1).is_some()));
                    }
                }
            }
            before = now;
            if world.ball.has_passed_the_floor() {
                break;
            }
        }
    }
}
