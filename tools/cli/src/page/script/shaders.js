// The one WebGL program that draws everything. Its positions are relative to the eye.

/** What is being drawn. */
export const Pass = { OPAQUE: 0, TRANSLUCENT: 1, SHADOW: 2, GROUND: 3, WATER: 4 };

const SHARED_GLSL = `#version 300 es
precision highp float;
precision highp int;
uniform int pass;
uniform float groundHeight;
const vec3 SUN = normalize(vec3(0.35, -0.2, 0.9));
`;

const VERTEX_GLSL = `
layout(location = 0) in vec3 corner;
layout(location = 1) in vec3 cornerNormal;
layout(location = 2) in float face;
uniform mat4 view;
uniform vec3 position, size;
uniform vec4 rotation, colours[9];
out vec3 place, normal;
flat out vec4 colour;

vec3 turn(vec3 v) {
    return v + 2.0 * cross(rotation.xyz, cross(rotation.xyz, v) + rotation.w * v);
}

void main() {
    place = position + turn(corner * size);
    normal = turn(cornerNormal / size);
    colour = colours[int(face)];
    vec3 drawn = pass == ${Pass.SHADOW} ? place - SUN * (place.z - groundHeight) / SUN.z : place;
    gl_Position = view * vec4(drawn, 1.0);
}`;

const FRAGMENT_GLSL = `
uniform vec3 eye;
uniform vec4 sky, grid;
uniform float far;
in vec3 place, normal;
flat in vec4 colour;
out vec4 pixel;

// Lines are a pixel wide, and fade before they come close enough to shimmer.
float lines(float spacing) {
    vec2 cells = (place.xy + eye.xy) / spacing, width = fwidth(cells);
    vec2 cover = 1.0 - min(abs(fract(cells - 0.5) - 0.5) / width, 1.0);
    return max(cover.x, cover.y) * (1.0 - smoothstep(0.03, 0.25, max(width.x, width.y)));
}

void main() {
    if (pass >= ${Pass.GROUND}) {
        vec3 surface = colour.rgb;
        if (pass == ${Pass.GROUND}) surface = mix(surface, grid.rgb, max(lines(1.0), lines(16.0)));
        pixel = vec4(mix(surface, sky.rgb, smoothstep(0.2 * far, 0.9 * far, length(place))), colour.a);
    } else if (colour.a == 0.0) {
        discard;
    } else if (pass == ${Pass.SHADOW}) {
        if (place.z < groundHeight) discard;
        pixel = vec4(0.0, 0.0, 0.0, 0.2);
    } else {
        if ((colour.a < 1.0) != (pass == ${Pass.TRANSLUCENT})) discard;
        vec3 facing = normalize(normal);
        float light = 0.55 + 0.3 * dot(facing, SUN) + 0.25 * abs(dot(facing, normalize(place)));
        pixel = vec4(colour.rgb * min(light, 1.0), colour.a);
    }
}`;

/** @param {WebGL2RenderingContext} gl */
export function linkProgram(gl) {
    const program = gl.createProgram();
    for (const [type, source] of new Map([[Number(gl.VERTEX_SHADER), VERTEX_GLSL], [gl.FRAGMENT_SHADER, FRAGMENT_GLSL]])) {
        const shader = gl.createShader(type);
        if (!shader) return undefined;
        gl.shaderSource(shader, SHARED_GLSL + source);
        gl.compileShader(shader);
        gl.attachShader(program, shader);
    }
    gl.linkProgram(program);
    if (gl.getProgramParameter(program, gl.LINK_STATUS)) return program;
    console.error(gl.getProgramInfoLog(program));
    return undefined;
}
