paint(string name, integer face)
{
    llSetRenderMaterial(name, face);
}

paint_link(integer link, string name, integer face)
{
    llSetLinkRenderMaterial(link, name, face);
}

string material(integer face)
{
    return llGetRenderMaterial(face);
}

integer has_material(integer face)
{
    return llIsLinkGLTFMaterial(LINK_THIS, face);
}

override(integer face, list options)
{
    llSetLinkGLTFOverrides(LINK_THIS, face, options);
}

set(list rules)
{
    llSetLinkPrimitiveParamsFast(LINK_THIS, rules);
}

set_sit_flags(integer flags)
{
    llSetLinkSitFlags(LINK_THIS, flags);
}

integer sit_flags()
{
    return llGetLinkSitFlags(LINK_THIS);
}

default
{
    state_entry()
    {
    }
}
