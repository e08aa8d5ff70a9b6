//! The expected values are the viewer's rules, worked by hand, and for `reference` other readers'.

mod constraints;
mod crowds;
mod formats;
mod gaze;
mod loading;
mod playback;
mod reducers;
mod reference;
mod support;
