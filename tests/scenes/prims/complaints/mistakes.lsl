default
{
    link_message(integer sender, integer number, string text, key id)
    {
        if (text == "set") llSetPrimitiveParams([9999]);
        if (text == "get") llGetPrimitiveParams([9999]);
        if (text == "particles") llParticleSystem([PSYS_PART_MAX_AGE, "long"]);
        if (text == "link") llCreateLink(NULL_KEY, TRUE);
        if (text == "unlink") llBreakAllLinks();
        if (text == "keyframes") llSetKeyframedMotion([<0, 0, 1>, ZERO_ROTATION], []);
        if (text == "move")
        {
            llSetKeyframedMotion([<0, 0, 1>, ZERO_ROTATION, 1], []);
            llSetPos(ZERO_VECTOR);
        }
        if (text == "media width") llSetPrimMediaParams(0, [PRIM_MEDIA_WIDTH_PIXELS, 5000]);
        if (text == "media rule") llSetPrimMediaParams(0, [99, 1]);
        if (text == "set face") llSetPrimMediaParams(9, [PRIM_MEDIA_HOME_URL, "http://example.org/"]);
        if (text == "get face") llGetPrimMediaParams(9, [PRIM_MEDIA_HOME_URL]);
        if (text == "clear face") llClearPrimMedia(9);
    }
}
