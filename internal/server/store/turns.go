package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"time"
)

// A TurnRequest asks that one instance of a deployment may profile itself now.
type TurnRequest struct {
	Deployment       string // any text that its instances share
	Duration, Period time.Duration
	// Eager asks for a turn before the period is over, if no other is running.
	Eager bool
	// Next, unless zero, is when another falls due after this one, within two periods.
	Next time.Time
}

// A Turn is the answer to a request.
type Turn struct {
	Granted bool
	// Ends and Next are when the latest turn ends, and when another is due.
	Ends, Next time.Time
}

// TakeTurn grants a deployment one turn in each period, whichever server is asked.
func (s *Store) TakeTurn(ctx context.Context, r TurnRequest) (turn Turn, err error) {
	id, known := hashID(r.Deployment), false
	look := func(t tx) error {
		var ends, next int64
		err := t.row(`SELECT ends, next FROM whet_turns WHERE deployment = $1`, id).Scan(&ends, &next)
		known = err == nil
		if !known && !errors.Is(err, sql.ErrNoRows) {
			return err
		}
		now := s.now().UnixNano()
		// One that is too far off was set with a longer period, or by a wrong clock.
		isTooFarOff := next-now > 2*int64(r.Period)
		mayGoEarly := r.Eager && now >= ends
		due := now >= next || mayGoEarly || isTooFarOff
		turn = Turn{due, time.Unix(0, ends), time.Unix(0, next)}
		return nil
	}
	// Most requests are refused, which needs no lock.
	if err := s.db.read(ctx, look); err != nil || !turn.Granted {
		return turn, err
	}
	err = s.db.write(ctx, func(t tx) error {
		if err := look(t); err != nil || !turn.Granted {
			return err
		}
		now := s.now()
		if !known {
			if err := s.makeRoomForDeployment(t, now); err != nil {
				return err
			}
		}
		turn.Ends, turn.Next = now.Add(r.Duration), cmp.Or(r.Next, now.Add(r.Period))
		return t.exec(`INSERT INTO whet_turns VALUES ($1, $2, $3)
			ON CONFLICT (deployment) DO UPDATE SET ends = excluded.ends, next = excluded.next`,
			id, turn.Ends.UnixNano(), turn.Next.UnixNano())
	})
	if err != nil {
		return Turn{}, err
	}
	return turn, nil
}

func (s *Store) makeRoomForDeployment(t tx, now time.Time) error {
	var count int
	err := t.exec(`DELETE FROM whet_turns WHERE next < $1`, now.UnixNano()-hour)
	if err == nil {
		err = t.row(`SELECT COUNT(*) FROM whet_turns`).Scan(&count)
	}
	if err == nil && count >= s.limits.deployments {
		err = fmt.Errorf("%w of %d deployments in an hour; drop any label that differs for each process",
			ErrLimit, s.limits.deployments)
	}
	return err
}
