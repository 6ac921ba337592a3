//go:build never

package fixture

func first(ns []int) int { ns[0]++; return ns[0] }
