list sensed;

look_for(key target) { llSensor("", target, ACTIVE | PASSIVE, 10, PI); }
list origins() { return [llGetCreator(), llGetOwner()]; }

list relabel(string name, string description)
{
    llSetObjectName(name);
    llSetObjectDesc(description);
    return [llGetObjectName(), llGetObjectDesc()];
}

default
{
    sensor(integer count) { sensed = [llDetectedKey(0), llDetectedOwner(0)]; }
}
