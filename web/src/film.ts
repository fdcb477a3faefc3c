// A bundle of its own, which is fetched only to make a clip: by the Save clip button, or by `flyorch clip`.
import {
  AudioBufferSource,
  BufferTarget,
  CanvasSource,
  getFirstEncodableAudioCodec,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
} from "mediabunny";
import type { Reel } from "./playback/reel";

export { Reel } from "./playback/reel";

/** Returns an MP4 file. `goOn` is told the share that is done, and ends the clip there by returning false. */
export async function encode(reel: Reel, goOn: (share: number) => boolean): Promise<Blob> {
  const { width, height, rate, frames } = reel;
  const [videoCodec, audioCodec] = await Promise.all([
    getFirstEncodableVideoCodec(["avc", "vp9", "av1"], { width, height }),
    getFirstEncodableAudioCodec(["aac", "opus"], { numberOfChannels: 1 }),
  ]);
  if (!videoCodec || !audioCodec)
    throw new Error("This browser cannot encode video. Use a current Chrome or Firefox, or `flyorch clip`.");
  const video = new CanvasSource(reel.paint(0), { codec: videoCodec, bitrate: 4_000_000 });
  const audio = new AudioBufferSource({ codec: audioCodec, bitrate: 96_000 });
  const format = new Mp4OutputFormat({ fastStart: "in-memory" });
  const output = new Output({ format, target: new BufferTarget() });
  output.addVideoTrack(video, { frameRate: rate });
  output.addAudioTrack(audio);
  await output.start();
  let done = 0;
  do {
    reel.paint(done);
    await video.add(done++ / rate, 1 / rate);
    // The page gets a turn, except in a hidden tab, where a timer would wait a second.
    if (!document.hidden) await new Promise((resolve) => setTimeout(resolve));
  } while (done < frames && goOn(done / frames));
  await audio.add(await reel.sound(done));
  await output.finalize();
  return new Blob([output.target.buffer as ArrayBuffer], { type: "video/mp4" });
}
