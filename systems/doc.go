// Package systems advances projectiles by one tick. A game needs none of it:
// salvo.World calls it. It checks nothing, so input that a world would refuse
// may make it panic.
//
// What api/v1.txt lists of this package keeps working. The rest is exported for
// Salvo's other packages, and may change in any release.
//
// Only its results are specified. At present a [Stepper] cuts the rows into
// chunks that stay in cache, and takes each through these systems:
//
//	spawn    write the rows of volleys
//	plan     each row's first leg: how long it flies, and what drag leaves of its speed
//	move     where that takes it, on the vector kernel
//	cast     what each leg crosses, in one batch
//	resolve  decide and apply each contact, and requeue for cast the rows that have a new leg
//	blast    what the chunk's explosions reach, in one batch
//	join     put the events in order, and close the gaps in the columns
//
// No row affects another, so chunks can run on any worker in any order.
package systems
