// Drawing a moment with WebGL.
/** @import { Camera } from "./camera.js" */
/** @import { Colour, Footage, Mesh, Moment, Solid } from "./footage.js" */
import { add, distanceBetween } from "./maths.js";
import { Pass, linkProgram } from "./shaders.js";

/** @type {Mesh} The ground's and the water's. */
const SQUARE = {
    positions: [-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0],
    normals: [0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1],
    faces: [0, 0, 0, 0],
    triangles: [0, 1, 2, 0, 2, 3],
};
const WATER_ALPHA = 150;

/** @type {(colour: Colour) => number[]} */
const toShares = ([red, green, blue, alpha = 255]) => [red / 255, green / 255, blue / 255, alpha / 255];

/** @type {(gl: WebGL2RenderingContext, mesh: Mesh) => { vertices: WebGLVertexArrayObject, count: number }} */
function upload(gl, mesh) {
    const vertices = gl.createVertexArray();
    gl.bindVertexArray(vertices);
    [mesh.positions, mesh.normals, mesh.faces].forEach((values, location) => {
        gl.bindBuffer(gl.ARRAY_BUFFER, gl.createBuffer());
        gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(values), gl.STATIC_DRAW);
        gl.enableVertexAttribArray(location);
        gl.vertexAttribPointer(location, values === mesh.faces ? 1 : 3, gl.FLOAT, false, 0, 0);
    });
    gl.bindBuffer(gl.ELEMENT_ARRAY_BUFFER, gl.createBuffer());
    gl.bufferData(gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(mesh.triangles), gl.STATIC_DRAW);
    return { vertices, count: mesh.triangles.length };
}

/**
 * Returns the function that draws, or nothing if the browser cannot.
 * @param {HTMLCanvasElement} canvas
 * @param {Footage} footage
 * @returns {((moment: Moment, camera: Camera) => void) | undefined}
 */
export function createRenderer(canvas, { meshes, palette }) {
    // The kept buffer lets the picture be printed and copied.
    const gl = canvas.getContext("webgl2", { alpha: false, stencil: true, preserveDrawingBuffer: true });
    const program = gl && linkProgram(gl);
    if (!gl || !program) return undefined;
    const uploaded = [...meshes, SQUARE].map((mesh) => upload(gl, mesh));
    /** @param {string} name */
    const uniform = (name) => gl.getUniformLocation(program, name);
    const [position, rotation, size, colours] = ["position", "rotation", "size", "colours"].map(uniform);
    const sky = toShares(palette.sky);
    gl.useProgram(program);
    gl.uniform4fv(uniform("sky"), sky);
    gl.uniform4fv(uniform("grid"), toShares(palette.grid));
    gl.clearColor(sky[0], sky[1], sky[2], 1);
    gl.enable(gl.CULL_FACE);
    gl.enable(gl.BLEND);
    gl.blendFunc(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA);
    // Where shadows overlap, only the first darkens the ground.
    gl.stencilFunc(gl.EQUAL, 0, 0xff);
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.INCR);

    return ({ land, props, figures }, camera) => {
        const { eye, far, matrix } = camera.view();
        /** @type {(pass: number, solids: Solid[]) => void} */
        const draw = (pass, solids) => {
            gl.uniform1i(uniform("pass"), pass);
            for (const solid of solids) {
                gl.uniform3fv(position, add(solid.frame, eye, -1));
                gl.uniform4fv(rotation, solid.frame.slice(3));
                gl.uniform3fv(size, solid.size);
                gl.uniform4fv(colours, solid.colours.flatMap(toShares));
                gl.bindVertexArray(uploaded[solid.mesh].vertices);
                gl.drawElements(gl.TRIANGLES, uploaded[solid.mesh].count, gl.UNSIGNED_SHORT, 0);
            }
        };
        /** @type {(height: number, colour: Colour) => Solid[]} */
        const plane = (height, colour) => [
            { mesh: meshes.length, frame: [eye[0], eye[1], height, 0, 0, 0, 1], size: [far, far, 1], colours: [colour] },
        ];
        const solids = [...props, ...figures].flat();

        gl.viewport(0, 0, gl.drawingBufferWidth, gl.drawingBufferHeight);
        gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
        gl.uniformMatrix4fv(uniform("view"), false, matrix);
        gl.uniform3fv(uniform("eye"), eye);
        gl.uniform1f(uniform("far"), far);
        gl.enable(gl.DEPTH_TEST);
        if (land && eye[2] > land.ground) {
            gl.uniform1f(uniform("groundHeight"), land.ground - eye[2]);
            draw(Pass.GROUND, plane(land.ground, palette.ground));
            gl.disable(gl.DEPTH_TEST);
            gl.enable(gl.STENCIL_TEST);
            draw(Pass.SHADOW, solids);
            gl.disable(gl.STENCIL_TEST);
            gl.enable(gl.DEPTH_TEST);
        }
        draw(Pass.OPAQUE, solids);

        const translucent = solids.filter((solid) => solid.colours.some((colour) => colour[3] < 255));
        translucent.sort((a, b) => distanceBetween(b.frame, eye) - distanceBetween(a.frame, eye));
        gl.depthMask(false);
        if (land && land.water > land.ground) draw(Pass.WATER, plane(land.water, [...palette.water, WATER_ALPHA]));
        draw(Pass.TRANSLUCENT, translucent);
        gl.depthMask(true);
    };
}
