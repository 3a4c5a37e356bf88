// Package spatial holds colliders and answers questions about them.
//
// A [Space] is usable on its own. Every edit is seen by the next query, and a
// query never writes, so any number may run at once between edits.
//
//	Make shapes          [Segment], [Box], [Circle], [Capsule], [Polygon]
//	Add and remove       [Space.Add], [Space.AddAll], [Space.Remove]
//	Change               [Space.Move], [Space.Teleport], [Space.Reshape], [Space.SetMask]
//	Cast one ray         [Space.Cast], [Space.AppendHits], [Space.AppendCrossings]
//	Cast thousands       [Caster]
//	Check a sight line   [Space.Visible]
//	Find what is there   [Space.AppendOverlaps], [Space.Closest]
//	Move a player        [Space.Slide]
//	Look into the past   [Space.KeepHistory], [Space.Past]
//
// Whether a ray meets a segment or a polygon is decided exactly, so nothing
// slips between shapes that share a vertex, nor between two rays that share
// an end. The grid only proposes candidates: no answer depends on its cell size.
package spatial
