default { changed(integer change) { if (change & CHANGED_REGION) llSay(0, "a child noticed"); } }
