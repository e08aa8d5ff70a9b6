//! What `llSetVehicleType` loads.

use glam::Vec3;
use lslvm_compiler::builtins::constants::*;

use super::{Law, Motor, Vehicle};

impl Vehicle {
    /// Gives `None` for what is not one of the five `VEHICLE_TYPE_*`.
    pub fn preset(kind: i32) -> Option<Self> {
        const ON_LAND: i32 = VEHICLE_FLAG_NO_DEFLECTION_UP
            | VEHICLE_FLAG_LIMIT_ROLL_ONLY
            | VEHICLE_FLAG_LIMIT_MOTOR_UP;
        const ON_WATER: i32 = VEHICLE_FLAG_NO_DEFLECTION_UP
            | VEHICLE_FLAG_HOVER_WATER_ONLY
            | VEHICLE_FLAG_LIMIT_MOTOR_UP;
        Some(match kind {
            VEHICLE_TYPE_SLED => Self {
                flags: ON_LAND,
                linear: motor([30.0, 1.0, 1000.0], 1000.0, 120.0),
                angular: motor([1000.0; 3], 1000.0, 120.0),
                hover: law(1.0, 10.0),
                linear_deflection: law(1.0, 1.0),
                angular_deflection: law(0.0, 10.0),
                attractor: law(1.0, 1000.0),
                banking: law(0.0, 10.0),
                banking_mix: 1.0,
                ..Self::default()
            },
            VEHICLE_TYPE_CAR => Self {
                flags: ON_LAND | VEHICLE_FLAG_HOVER_UP_ONLY,
                linear: motor([100.0, 2.0, 1000.0], 1.0, 60.0),
                angular: motor([1000.0; 3], 1.0, 0.8),
                hover: law(0.0, 1000.0),
                linear_deflection: law(1.0, 2.0),
                angular_deflection: law(0.0, 10.0),
                attractor: law(1.0, 10.0),
                banking: law(-0.2, 1.0),
                banking_mix: 1.0,
                ..Self::default()
            },
            VEHICLE_TYPE_BOAT => Self {
                flags: ON_WATER | VEHICLE_FLAG_HOVER_UP_ONLY,
                linear: motor([10.0, 3.0, 2.0], 5.0, 60.0),
                angular: motor([10.0; 3], 4.0, 4.0),
                buoyancy: 1.0,
                hover: law(0.5, 2.0),
                linear_deflection: law(0.5, 3.0),
                angular_deflection: law(0.5, 5.0),
                attractor: law(0.5, 5.0),
                banking: law(-0.3, 1.0),
                banking_mix: 0.8,
                ..Self::default()
            },
            VEHICLE_TYPE_AIRPLANE => Self {
                flags: VEHICLE_FLAG_LIMIT_ROLL_ONLY,
                linear: motor([200.0, 10.0, 5.0], 2.0, 60.0),
                angular: motor([20.0; 3], 4.0, 8.0),
                hover: law(0.5, 1000.0),
                linear_deflection: law(0.5, 0.5),
                angular_deflection: law(1.0, 2.0),
                attractor: law(0.9, 2.0),
                banking: law(1.0, 2.0),
                banking_mix: 0.7,
                ..Self::default()
            },
            VEHICLE_TYPE_BALLOON => Self {
                linear: motor([5.0; 3], 5.0, 60.0),
                angular: motor([10.0; 3], 6.0, 10.0),
                buoyancy: 1.0,
                hover_height: 5.0,
                hover: law(0.8, 10.0),
                linear_deflection: law(0.0, 5.0),
                angular_deflection: law(0.0, 5.0),
                attractor: law(1.0, 1000.0),
                banking: law(0.0, 5.0),
                banking_mix: 0.7,
                ..Self::default()
            },
            _ => return None,
        })
    }
}

fn motor(friction: [f32; 3], timescale: f32, decay: f32) -> Motor {
    Motor {
        friction: friction.into(),
        timescale: Vec3::splat(timescale),
        decay: Vec3::splat(decay),
        ..Motor::default()
    }
}

fn law(efficiency: f32, timescale: f32) -> Law {
    Law { efficiency, timescale }
}
