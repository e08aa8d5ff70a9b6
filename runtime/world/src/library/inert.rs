//! Functions that do nothing on the grid, or nothing for a resident. They keep their forced delays.

use super::prelude::*;

/// What `llOpenFloater` gives a script that is in none of Linden Lab's experiences.
const NOT_EXPERIENCE: i32 = -1;

bindings! { call;
    // Retired.
    llClearExperience() => (),
    llClearExperiencePermissions() => (),
    llCloseRemoteDataChannel() => (),
    llCloud() => 0.0_f32,
    llCollisionSprite() => (),
    llGetExperienceList() => List::new(),
    llPointAt() => (),
    llRefreshPrimURL() => (),
    llReleaseCamera() => (),
    llRemoteDataSetRegion() => (),
    llSendRemoteData() => Key::NULL,
    llSetExperienceKey() => 0,
    llSetPrimURL() => (),
    llStopPointAt() => (),
    llTakeCamera() => (),
    // For Linden Lab alone.
    llGodLikeRezObject() => (),
    llOpenFloater() => NOT_EXPERIENCE,
    llSetInventoryPermMask() => (),
    llSetObjectPermMask() => (),
}
