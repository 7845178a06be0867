<memo><text>later</text></memo>
