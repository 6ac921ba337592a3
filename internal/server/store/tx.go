package store

import (
	"context"
	"database/sql"
	"slices"
)

// A tx is a transaction with its context.
type tx struct {
	ctx context.Context
	sql *sql.Tx
}

func (t tx) exec(query string, args ...any) error {
	_, err := t.sql.ExecContext(t.ctx, query, args...)
	return err
}

func (t tx) row(query string, args ...any) *sql.Row {
	return t.sql.QueryRowContext(t.ctx, query, args...)
}

// texts returns a column of text, in order.
func (t tx) texts(query string, args ...any) ([]string, error) {
	var text string
	all := []string{}
	err := t.each([]any{&text}, func() error {
		all = append(all, text)
		return nil
	}, query, args...)
	slices.Sort(all)
	return all, err
}

// each scans every row into dest, and calls visit, which must not use t.
func (t tx) each(dest []any, visit func() error, query string, args ...any) error {
	rows, err := t.sql.QueryContext(t.ctx, query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(dest...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}
