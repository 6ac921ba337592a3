import { OF_OWN } from "../model/format";
import { Swatch } from "../parts/cells";
import { useProfile } from "../shell/profile";

/** Says what the colours mean, and in a comparison what the sizes do. */
export function Legend({ sizes }: { sizes?: string }) {
  const { palette, compared } = useProfile();
  if (!compared) {
    return (
      <div class="legend">
        {palette.legend.map(({ name, color }) => (
          <span key={name} title={name}>
            <Swatch color={color} />
            {name.replace(/^.*\/(?!v\d+$)/, "")}
          </span>
        ))}
      </div>
    );
  }
  const steps = [
    ["gone", 1, 0],
    ["−50%", 2, 1],
    ["same", 1, 1],
    ["+100%", 1, 2],
    ["new", 0, 1],
  ] as const;
  return (
    <div class="legend">
      {steps.map(([name, before, after]) => (
        <span key={name}>
          <Swatch color={palette.ofChange(before, after)} />
          {name}
        </span>
      ))}
      <span>
        A box’s change is a % {OF_OWN}. {sizes}
      </span>
    </div>
  );
}
