import { OF_OWN } from "../model/format";
import { Swatch } from "../parts/cells";
import { useProfile } from "../shell/profile";

type Step = [name: string, before: number, after: number];

const STEPS: Step[] = [
  ["gone", 1, 0],
  ["−50%", 2, 1],
  ["same", 1, 1],
  ["+100%", 1, 2],
  ["new", 0, 1],
];

const SIGNS: Step[] = [
  ["less", 1, 0],
  ["changes that cancel", 1, 1],
  ["more", 0, 1],
];

/** Says what the colours mean, and in a comparison what the sizes do. */
export function Legend({ sizes }: { sizes?: string }) {
  const { palette, compared, signed } = useProfile();
  if (!compared && !signed) {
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
  return (
    <div class="legend">
      {(signed ? SIGNS : STEPS).map(([name, before, after]) => (
        <span key={name}>
          <Swatch color={palette.ofChange(before, after)} />
          {name}
        </span>
      ))}
      {compared && (
        <span>
          A box’s change is a % {OF_OWN}. {sizes}
        </span>
      )}
    </div>
  );
}
