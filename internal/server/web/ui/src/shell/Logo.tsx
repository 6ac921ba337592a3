export function Logo() {
  return (
    <h1>
      <svg viewBox="0 0 18 18" aria-hidden="true">
        <path d="M1 2h16v4H1zM1 7h10v4H1zM12 7h5v4h-5zM1 12h6v4H1z" />
      </svg>
      whet
    </h1>
  );
}
