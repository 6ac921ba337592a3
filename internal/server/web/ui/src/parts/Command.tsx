import { useRef, useState } from "preact/hooks";
import { IconButton } from "./Icon";

/** A line for a terminal, with a button that copies it. */
export function Command({ text }: { text: string }) {
  const code = useRef<HTMLElement>(null);
  const [copied, setCopied] = useState("");

  // A page that came by plain HTTP has no clipboard, and so leaves the text selected.
  async function copy() {
    getSelection()?.selectAllChildren(code.current as HTMLElement);
    await navigator.clipboard?.writeText(text).then(
      () => setCopied(text),
      () => setCopied(""),
    );
  }

  return (
    <div class="command">
      <code ref={code}>{text}</code>
      <IconButton icon={copied === text ? "check" : "copy"} label="Copy" onClick={copy} />
    </div>
  );
}
