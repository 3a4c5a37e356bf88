// Package netcode replicates a world's projectiles to its players, predicts
// their own shots, and compensates for their lag. It does no I/O and reads no
// clock: packets and time go in, and packets and events come out.
//
// A [Server] decides every hit. It sends a [Client] a few bytes when a projectile
// comes into view and when something happens to it. In between, the client flies
// it with exactly the server's results, and shows it as a [Round]. The player's own
// shot is shown at once by a stand-in, until the server's round takes over.
//
// Each tick, the server's loop is:
//
//	peer.Receive(packet) // for whatever has arrived
//	events := server.Step()
//	notices := server.Notices()
//	peer.Flush(send)
//
// and each frame, the client's is:
//
//	client.Receive(packet)
//	client.Aim(aim)
//	client.SetTrigger(pulled)
//	play(client.Advance(frameTime))
//	draw(client.Rounds())
//	client.Flush(send)
//
// Where to look:
//
//	Let a player in             [Server.Accept], [Peer.SetBody], [Peer.Arm]
//	Fire, reload, switch        [Client.SetTrigger], [Client.Reload], [Client.SwitchGun], [Client.Gun]
//	Fire for bots               the world's own guns, or its Fire: every shot is replicated
//	Send the game's own data    [Peer.Send], [Client.Send], [IsPacket]
//	Place other players         [Server.SetReplicated], [Client.Bodies], [Client.Time]
//	Choose who is told          [Interest], [Peer.Watch], [Peer.SetFilter]
//	Send fewer packets          [ServerConfig.PacketRate], [ClientConfig.PacketRate]
//	Debug lag compensation      [Client.SetPrediction], [Peer.SetMaxRewind], [Peer.AppendRewound]
//	Measure                     [Peer.Stats], [Client.Stats]
//	Add lag, or a transport     packages lag and quic
//
// Projectiles, walls, the arsenal and the bodies that the game marks are
// replicated. docs/multiplayer.md is the guide.
//
// In the source, files named server_ and client_ belong to one end. The rest are
// the formats and rules that both share. Each format is a single function, which
// both writes and reads every version. Package internal/reliable carries the bytes.
package netcode
