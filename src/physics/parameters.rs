//! The physical parameters of a table: friction, cloth and impacts.

/// How the balls on a table move and rebound.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Parameters {
    /// Without cloth, speed decays as e^(-friction t). With it, this is the coefficient of rolling resistance.
    pub friction: f64,
    /// The cloth, if balls slide, roll and spin.
    pub cloth: Option<Cloth>,
    /// The restitution and friction of impacts.
    pub impacts: Impacts,
}

/// A cloth on which balls slide, roll and spin. The default is a pool table's, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Cloth {
    /// The coefficient of sliding friction.
    pub sliding: f64,
    /// How fast spin about the vertical decays, in rad/s².
    pub spin_decay: f64,
    /// The acceleration of gravity.
    pub gravity: f64,
}

impl Cloth {
    /// The coefficient of rolling resistance that goes with the default cloth.
    pub const ROLLING: f64 = 0.01;
}

impl Default for Cloth {
    fn default() -> Self {
        Self { sliding: 0.2, spin_decay: 10.9, gravity: 9.81 }
    }
}

/// The two kinds of impact. By default both are elastic.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Impacts {
    /// Between two balls.
    pub ball: Impact,
    /// Between a ball and a cushion.
    pub cushion: Impact,
}

/// The restitution and friction of one kind of impact.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Impact {
    /// The parting speed as a fraction of the approach speed, from 0 to 1.
    pub restitution: f64,
    /// The coefficient of friction at the contact. It needs cloth, since it trades speed for spin.
    pub friction: f64,
}

impl Default for Impact {
    fn default() -> Self {
        Self { restitution: 1.0, friction: 0.0 }
    }
}
