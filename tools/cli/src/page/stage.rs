//! The part of a page that plays the scene.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};
use lslvm_pictures::Film;
use lslvm_scene::wording::Printable;
use maud::{Markup, PreEscaped, html};

use super::footage::footage;
use crate::recording::Camera;

/// How many figures, and how many objects, the camera can be told to follow.
const MOST_OFFERED: usize = 200;

const HELP: &str =
    "Drag or use the arrow keys to orbit, with Shift to pan. Scroll, pinch, + and - zoom.";

pub fn stage(camera: &Camera) -> Markup {
    let film = &camera.film;
    html! {
        .stage {
            script type="application/json" { (PreEscaped(footage(camera))) }
            .screen {
                canvas tabindex="0" role="img" aria-label="the scene in 3D" {}
                @if let Some(png) = lslvm_pictures::still(film) {
                    img alt="the scene, which plays only with scripts and WebGL"
                        src={ "data:image/png;base64," (BASE64_STANDARD.encode(png)) };
                }
                @for skeleton in film.skeletons() { span.name hidden { (Printable(&skeleton.name)) } }
            }
            p.tools {
                label { "Follow " (subjects(film)) }
                button type="button" { "Reset the view" }
                span { (HELP) }
            }
            @if film.next_time().is_none() {
                p { "There was room for the motion until " (format!("{:.2}", camera.start + film.duration())) " s." }
            }
        }
    }
}

fn subjects(film: &Film) -> Markup {
    let mut objects: BTreeMap<u64, (&str, Vec<String>)> = BTreeMap::new();
    for (index, prop) in film.props().iter().enumerate() {
        objects.entry(prop.object).or_insert((&prop.name, Vec::new())).1.push(index.to_string());
    }
    html! {
        select autocomplete="off" {
            option { "everything" }
            @for (index, skeleton) in film.skeletons().iter().enumerate().take(MOST_OFFERED) {
                option data-figure=(index) { (Printable(&skeleton.name)) }
            }
            @for (name, props) in objects.values().take(MOST_OFFERED) {
                option data-props=(props.join(" ")) { (Printable(name)) }
            }
        }
    }
}
