//! Each peer, set up for frictionless, perfectly elastic discs that never sleep.

use super::scene::Scene;
use crate::Result;
use carom::bench::physics::STEP;
use carom::glam::DVec2;
use carom::physics::Ball;

/// Both peers' default.
const SUBSTEPS: u8 = 4;

pub trait Peer: Sized {
    fn new(scene: &Scene) -> Result<Self>;
    fn step(&mut self);
    /// Copies positions and velocities into `balls`.
    fn read(&mut self, balls: &mut [Ball]) -> Result<()>;
}

fn narrow(v: DVec2) -> [f32; 2] {
    [v.x as f32, v.y as f32]
}

fn widen(x: f32, y: f32) -> DVec2 {
    DVec2::new(x.into(), y.into())
}

fn density(ball: &Ball) -> f32 {
    (ball.mass / (std::f64::consts::PI * ball.radius * ball.radius)) as f32
}

pub struct Rapier {
    world: rapier2d::prelude::PhysicsWorld,
    bodies: Vec<rapier2d::prelude::RigidBodyHandle>,
}

impl Peer for Rapier {
    fn new(scene: &Scene) -> Result<Self> {
        use rapier2d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder, Vector};

        let mut world = PhysicsWorld::new();
        world.gravity = Vector::ZERO;
        world.integration_parameters.dt = STEP as f32;
        world.integration_parameters.num_solver_iterations = SUBSTEPS.into();
        world.integration_parameters.contact_recycling = false;
        // rapier has no restitution threshold to turn off.
        let elastic = |collider: ColliderBuilder| collider.friction(0.0).restitution(1.0);
        for (centre, [hx, hy]) in scene.walls() {
            let wall = RigidBodyBuilder::fixed().translation(centre.into());
            world.insert(wall, elastic(ColliderBuilder::cuboid(hx, hy)));
        }
        let insert = |ball: &Ball| {
            let body = RigidBodyBuilder::dynamic()
                .translation(narrow(ball.position).into())
                .linvel(narrow(ball.velocity).into())
                .lock_rotations()
                .can_sleep(false);
            world.insert(body, elastic(ColliderBuilder::ball(ball.radius as f32)).density(density(ball))).0
        };
        let bodies = scene.balls.iter().map(insert).collect();
        Ok(Self { world, bodies })
    }

    fn step(&mut self) {
        self.world.step();
    }

    fn read(&mut self, balls: &mut [Ball]) -> Result<()> {
        for (ball, &handle) in balls.iter_mut().zip(&self.bodies) {
            let body = &self.world.bodies[handle];
            ball.position = widen(body.translation().x, body.translation().y);
            ball.velocity = widen(body.linvel().x, body.linvel().y);
        }
        Ok(())
    }
}

pub struct Box2d {
    world: boxdd::World,
    bodies: Vec<boxdd::BodyId>,
}

impl Peer for Box2d {
    fn new(scene: &Scene) -> Result<Self> {
        use boxdd::{BodyBuilder, BodyType, Foundation, MotionLocks, Position, ShapeDef};
        use boxdd::{SurfaceMaterial, Vec2, WorkerCount, WorldBuilder, shapes};

        let foundation = Foundation::initialize_default()?;
        let mut world = foundation.create_world(
            WorldBuilder::from(foundation.world_def())
                .gravity(Vec2::new(0.0, 0.0))
                .restitution_threshold(0.0)
                .enable_sleep(false)
                .worker_count(WorkerCount::new(1)?)
                .build()?,
        )?;
        let elastic = || -> Result<_> {
            Ok(ShapeDef::builder().material(SurfaceMaterial::new().with_friction(0.0)?.with_restitution(1.0)?))
        };
        let at = |[x, y]: [f32; 2]| BodyBuilder::from(foundation.body_def()).position(Position::new(x, y));
        for (centre, [hx, hy]) in scene.walls() {
            let id = world.create_body(at(centre).build()?)?;
            world.body(id)?.create_polygon(&elastic()?.build()?, &shapes::box_polygon(hx, hy)?)?;
        }
        let mut bodies = Vec::with_capacity(scene.balls.len());
        for ball in &scene.balls {
            let body = at(narrow(ball.position))
                .body_type(BodyType::Dynamic)
                .linear_velocity(narrow(ball.velocity))
                .motion_locks(MotionLocks::new(false, false, true))
                .enable_contact_recycling(false);
            let id = world.create_body(body.build()?)?;
            let shape = elastic()?.density(density(ball)).build()?;
            world.body(id)?.create_circle(&shape, &shapes::circle([0.0, 0.0], ball.radius as f32)?)?;
            bodies.push(id);
        }
        Ok(Self { world, bodies })
    }

    fn step(&mut self) {
        let _events = self.world.step(STEP as f32, SUBSTEPS.into()).expect("the step's arguments are valid");
    }

    fn read(&mut self, balls: &mut [Ball]) -> Result<()> {
        for (ball, &id) in balls.iter_mut().zip(&self.bodies) {
            let body = self.world.body(id)?;
            let (position, velocity) = (body.position()?, body.linear_velocity()?);
            ball.position = widen(position.x, position.y);
            ball.velocity = widen(velocity.x, velocity.y);
        }
        Ok(())
    }
}
