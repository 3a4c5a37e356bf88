// Package salvo flies the projectiles of top-down, multi-floor shooters.
//
// A game makes a [World], puts walls and hitboxes in its [World.Space], and
// then on every tick fires, steps and reads what happened:
//
//	world, _ := salvo.New(salvo.Config{})
//	world.Space().Add(spatial.Collider{Shape: spatial.Segment(salvo.V(9, -1), salvo.V(9, 1))})
//	world.Fire(salvo.Shot{Kind: "rifle", Dir: salvo.V(1, 0)})
//	for _, e := range world.Step() {
//		fmt.Println(e.Type, e.Position)
//	}
//
// Where to look:
//
//	Fire                           [World.Fire], [World.FireEach], [Shot]
//	Hold a trigger                 [World.AddGun], [World.Aim], [World.SetTrigger]
//	Carry guns and ammunition      [Holder], [World.GiveGun], [World.DrawGun], [World.SetReserve]
//	Run at a fixed rate            [World.Step], [Clock]
//	React                          [Event], [SortByTime], [World.Remove], [World.Explode]
//	Draw, or run your own systems  [World.Projectiles], [AddComponent], [World.AddSystem]
//	Tune                           [Arsenal], [World.SetArsenal]
//	Add a kind with behaviour      [World.Register], [Factory]
//	Show where a shot would go     [World.Preview], [World.Lob]
//	Save, load, start again        [World.AppendSnapshot], [World.Restore], [World.Reset]
//	Roll back                      [World.Save], [World.Rollback]
//
// Within one release, the same calls give exactly the same results with every
// kernel and worker count, on amd64, arm64 and wasm.
//
// The manual is in the module's docs folder. Start with embedding.md, which
// defines the terms, and recipes.md, which shows teams, cover, grenades and more.
package salvo
