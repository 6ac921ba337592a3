// Package agent sends a running program's profiles to a whet server.
//
//	a, err := agent.Start(agent.Config{Server: "http://localhost:4040", Service: "shop"})
//	if err != nil {
//		log.Print(err) // a nil Agent does nothing
//	}
//	defer a.Stop()
//
// The server hands out turns among the instances of a deployment, and between
// its turns an agent only sleeps. It works in goroutines of its own, and no
// fault of the server or the network reaches the program.
//
// # How it works
//
// One goroutine takes turns, and another sends what the first has recorded. A bounded
// queue lies between them (outbox.go), so a slow upload never delays a turn.
//
// The first goroutine sends the heap and the goroutines at once, as they need no turn.
// Then it asks the server for a turn (client.go), whose answer says how long to profile,
// if at all, and when to ask again. An instance's first turn is sent in two parts, the
// first after 2 s, so that there is soon something to see. In a turn (record.go) it:
//
//  1. Takes the heap profile, and the mutex and block profiles if they are wanted. These
//     count from the start of the process, so the server stores the difference between
//     the two ends of the turn.
//  2. Starts the CPU profiler, unless the program is using it (cpu.go), and switches on
//     the sampling of waits (waits.go).
//  3. Reads the runtime's allocation counters and the count of work, sleeps, and reads
//     them again. These readings are innermost, to leave out the agent's own costs.
//  4. Stops the profilers, takes the profiles again, and queues them.
//
// The runtime's heap profile moves on only at a collection, and can be two behind. So it
// gives only the proportions among stacks, which the server scales to the exact totals of
// step 3. Where a collection is cheap, the agent starts one at each end of the turn, to
// bring the profile up to date (heap.go).
package agent
