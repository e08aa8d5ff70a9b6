// Each function is one order that a scene can give.

list updates;

create(list options) { llCreateCharacter(options); }
update(list options) { llUpdateCharacter(options); }
delete() { llDeleteCharacter(); }
go(vector goal, list options) { llNavigateTo(goal, options); }
pursue(key target, list options) { llPursue(target, options); }
evade(key target) { llEvade(target, []); }
flee(vector source, float distance) { llFleeFrom(source, distance, []); }
wander(vector centre, vector reach, list options) { llWanderWithin(centre, reach, options); }
patrol(list points, list options) { llPatrolPoints(points, options); }
command(integer code, list options) { llExecCharacterCmd(code, options); }
list nearest(vector point, list options) { return llGetClosestNavPoint(point, options); }
list path(vector start, vector end) { return llGetStaticPath(start, end, 0.5, []); }
list kind() { return llGetObjectDetails(llGetKey(), [OBJECT_PHYSICS, OBJECT_PATHFINDING_TYPE]); }
integer is_timed() { return llList2Float(llGetObjectDetails(llGetKey(), [OBJECT_CHARACTER_TIME]), 0) > 0; }
vector facing() { return llRot2Fwd(llGetRot()); }
float speed() { return llVecMag(llGetVel()); }

default
{
    path_update(integer type, list reserved)
    {
        updates += type;
        llOwnerSay("update " + (string)type);
    }
}
