// @ts-nocheck
// Keeps an image showing what the camera sees, while somebody can see the image.

const PAUSE_MS = 700; // Between pictures. Each costs a Pi a decode and an encode.

/** `address()` gives the picture's URL. When there is none the image is blanked, as an old one would pass for live. */
export function showCamera(image, address) {
  let inView = false;
  let shown;
  new IntersectionObserver(([entry]) => (inView = entry.isIntersecting)).observe(image.parentElement);

  const present = (is) => (image.style.visibility = is ? "visible" : "hidden");

  async function refresh() {
    const response = await fetch(address());
    present(response.status === 200);
    if (response.status !== 200 || response.headers.get("ETag") === shown) return;
    shown = response.headers.get("ETag");
    const old = image.src;
    image.src = URL.createObjectURL(await response.blob());
    URL.revokeObjectURL(old);
  }

  (async function again() {
    if ((inView || !shown) && !document.hidden) await refresh().catch(() => present(false));
    setTimeout(again, PAUSE_MS);
  })();
}
