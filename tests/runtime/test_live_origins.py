"""A whole game of Origins by voice, through the real command on virtual sound devices."""

from support.audio_rig import AudioRig, synthesize_player, wait_for_silence


def test_origins_from_start_up_to_a_winner_by_speech_alone(tmp_path):
    deck = tmp_path / "ours.csv"
    deck.write_text("phrase,origin\nbite the bullet,It began with soldiers.\n")
    with AudioRig() as rig:
        speaker = rig.record("speaker")
        game = rig.start("--deck", deck, "--seed", 1)
        game.expect("What shall we play")
        game.say("Let's play Origins.", "Know it")
        game.say("Play one round.", "1 round")
        game.say("Start the game.", "bite the bullet")
        game.expect("Player 2, where")
        wait_for_silence(speaker)

        rig.play(synthesize_player("Bakers shouted it when the job was done."))
        # Neither that word nor the pause ends the turn.
        assert not game.find_line("Player 3", 4)
        game.say("I'm done.", "Player 3")
        wait_for_silence(speaker)
        game.say("It comes from wounded soldiers. Okay, I'm done.", "It began with soldiers")
        game.expect("who was right")
        game.say("Points to player three.", "Player 3 wins, with 2")
        assert "1 to Player 2." in game.lines
        assert "Traceback" not in game.transcript
