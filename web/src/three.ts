// Everything that the app may import from three.js. The build puts it in a file of its own.
export * from "three";
export { OrbitControls } from "three/addons/controls/OrbitControls.js";
export { RoundedBoxGeometry } from "three/addons/geometries/RoundedBoxGeometry.js";
export { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
