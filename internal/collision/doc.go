// Package collision keeps colliders, with their motion and their past, and finds
// what rays and blasts touch. Package spatial is its public face and documents
// its rules; package systems uses it directly.
//
// A [Space] is edited, and read through a [View] of one tick. A query asks the
// broad phase for candidates, looks each up as it was in that tick, and has the
// narrow phase test it. A [Caster] does the same for a batch of rays, and a
// [Blaster] for a batch of blasts.
//
// Edits check their input. Queries do not: their callers have.
package collision
