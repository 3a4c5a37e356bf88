// Package systems advances projectiles by one tick. A game needs none of it:
// salvo.World calls it. It checks nothing, so input that a world would refuse
// may make it panic.
//
// Only its results are specified. At present a [Stepper] cuts the rows into
// chunks that stay in cache, and takes each through these systems in order:
//
//	spawn    write the rows of volleys
//	plan     how long each row flies in this tick, and what drag leaves of its speed
//	move     where that takes it, on the vector kernel
//	cast     the first thing in its way, by the batch query
//	resolve  the two common endings: it flies on, or the first hit stops it
//	trace    all the rest, one row at a time: penetration, bounces, links, expiry, blasts
//	join     put the events in order, and close the gaps in the columns
//
// Resolve is only a short cut: trace gives the same bits for the rows it takes.
// No row affects another, so chunks can run on any worker in any order.
package systems
