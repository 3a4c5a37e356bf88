// Package spatial holds colliders and answers questions about them.
//
// A [Space] is usable on its own. Every edit is seen by the next query. A query
// never writes, so any number may run at once between edits; a loop over
// [Space.Past] counts as an edit.
//
//	Make shapes          [Segment], [Box], [Circle], [Capsule], [Polygon]
//	Add and remove       [Space.Add], [Space.AddAll], [Space.Remove]
//	Move a whole body    [Space.Move], [Space.MoveAll], [Space.Turn], [Space.Teleport], [Space.SetFloor]
//	Change one hitbox    [Space.Reshape], [Space.SetMask], [Space.SetTop], [Space.Hitboxes]
//	Cast one ray         [Space.Cast], [Space.AppendHits], [Space.AppendCrossings]
//	Cast thousands       [Caster]
//	Check a sight line   [Space.Visible]
//	Find what is there   [Space.AppendOverlaps], [Space.Closest]
//	Move a player        [Space.Slide]
//	Look into the past   [Space.KeepHistory], [Space.At]
//
// Whether a ray meets a segment or a polygon is decided exactly, so nothing
// slips between shapes that share a vertex, nor between two rays that share
// an end. The broad phase only proposes candidates: no answer depends on its cells.
package spatial
