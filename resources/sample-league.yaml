name: Sample league
fighters:
  power-level:
    Kestrel:
      power_level: 100
      speed: 30
      intelligence: 20
      max_endurance: 20
      max_hp: 1000
      team: Skyward
      moves:
        - {name: Sun Lance, kind: energy, strength: 5}
        - {name: Anvil Drop, kind: physical, strength: 7, speed: -5}
      defends:
        - {name: Crossed Arms, kind: physical}
    Brannoch:
      power_level: 110
      speed: 20
      intelligence: 26
      max_endurance: 16
      max_hp: 750
      team: Ironvale
      moves:
        - {name: Spark Volley, kind: energy, strength: 3, speed: 5}
        - {name: Comet Breaker, kind: energy, strength: 8, speed: -10}
        - {name: Snap Kick, kind: physical, strength: 2, speed: 10}
      defends:
        - {name: Prism Ward, kind: energy}
    Sefa:
      power_level: 90
      speed: 32
      intelligence: 24
      max_endurance: 22
      max_hp: 850
      team: Skyward
      moves:
        - {name: Feint and Hook, kind: physical, strength: 4, intelligence: 5}
        - {name: Sun Lance, kind: energy, strength: 5}
      defends:
        - {name: Prism Ward, kind: energy}
      items:
        - {name: Weighted Gloves, physical_strength: 10%}
    Old Marrow:
      power_level: 140
      speed: 18
      intelligence: 30
      max_endurance: 18
      max_hp: 1200
      team: Ironvale
      moves:
        - {name: Anvil Drop, kind: physical, strength: 7, speed: -5}
        - {name: Spark Volley, kind: energy, strength: 3, speed: 5}
      defends:
        - {name: Crossed Arms, kind: physical}
        - {name: Prism Ward, kind: energy}
  tub:
    Corvin:
      description: A duellist who talks more than he parries.
      exp: 900
      strength: 14
      defense: 9
      speed: 13
      magic: 4
      strength_buff: 6
      defense_buff: -1
      speed_buff: 4
      magic_buff: -4
      element: earth
      weapons:
        - {name: Sabre, kind: slash}
        - {name: Buckler, kind: blunt}
      abilities:
        - {name: Battle Trance, kind: skill, uses: 1, duration: 2, strength: 6, speed: 4}
        - {name: Tonic, kind: item, healing: 12}
    Isolde:
      description: A hedge witch in borrowed plate.
      strength: 4
      defense: 7
      speed: 11
      magic: 18
      strength_buff: -4
      defense_buff: -1
      speed_buff: 4
      magic_buff: 6
      element: fire
      armor: heavy
      weapons:
        - {name: Oak Staff, kind: blunt, hands: 2}
      abilities:
        - {name: Cinder Dart, kind: spell, element: fire}
        - {name: Tailwind, kind: spell, element: air}
    Pike:
      description: Never in the same place twice.
      strength: 8
      defense: 8
      speed: 12
      magic: 12
      element: air
      weapons:
        - {name: Rapier, kind: pierce}
        - {name: Hand Crossbow, kind: ranged, ammo: 6, approved: true}
      specials:
        - {name: Bounding Stride, description: Crosses two ranges in one move., extra_move: 1, approved: true}
        - name: Night Self
          description: A quicker, frailer persona.
          approved: true
          persona_strength: 10
          persona_defense: 4
          persona_speed: 20
          persona_magic: 6
      abilities:
        - {name: Throwing Stars, kind: item, count: 4, damage: 4}
  spirit-power:
    Hotaru:
      strength: 30
      speed: 26
      stamina: 22
      vitality: 60
      alliance: Ninth Lantern
      kidou:
        - {name: Ember Thread, stamina: 100%, vitality: 50%, cost: 40}
      specials:
        - {name: Heron's Cut, percent: 3%}
        - {name: Winter Gate, percent: 5%}
        - {name: Last Lantern, percent: 8%, undodgeable: true}
    Daigo:
      strength: 36
      speed: 20
      stamina: 28
      vitality: 64
      spirit_power: 1200
      kidou:
        - {name: Binding Rain, stamina: 60%, vitality: 60%, cost: 90, undodgeable: true}
      specials:
        - {name: Stone Psalm, percent: 3%}
        - {name: Ox Gate, percent: 4%}
        - {name: Toll of Ash, percent: 6%}
    Wisp:
      strength: 20
      speed: 54
      stamina: 20
      vitality: 45
      spirit_power: 900
      alliance: Ninth Lantern
      specials:
        - {name: Moth Light, percent: 3%}
        - {name: Reed Whistle, percent: 5%}
        - {name: Marsh Fire, percent: 7%}
  mobile-suit:
    Bastion:
      pilot: Ines Calloway
      location: Harbor Ring
      speed: 130
      armor: 150
      power: 135
      max_hp: 6000
      attack_bonus: 2
      defense_bonus: 1
      shield: true
      weapons:
        - {name: Missile Pod, range: R, damage: 1100}
        - {name: Siege Beam, range: LR, damage: 3000, needs_charge: true}
        - {name: Arc Blade, range: CC, damage: 1900}
    Peregrine:
      pilot: Tomas Reyk
      location: Harbor Ring
      speed: 145
      max_hp: 4500
      attack_bonus: 3
      defense_bonus: 2
      weapons:
        - {name: Rail Rifle, range: LR, damage: 1400}
        - {name: Chain Hook, range: MR, damage: 1300}
    Mantis:
      pilot: Oda Lindqvist
      location: Dry Dock
      speed: 160
      power: 150
      max_hp: 4000
      rounds: 3
      defense_bonus: 3
      close_bonus: 2
      weapons:
        - {name: Arc Blade, range: CC, damage: 1900}
  warrior-race:
    Varga: {power_level: 48000, race: Ashborn, warrior: true, characteristic: 40, skill: 12}
    Lio: {power_level: 30000, race: Human, characteristic: 30, skill: 10}
    Tamsin: {power_level: 12000, race: Half Ashborn, warrior: true, characteristic: 20, skill: 8}
    The Warden: {power_level: 45000, race: Construct, characteristic: 55, skill: 20}
