// What each roll is called in a coffeehouse, in every language.

const NAMES = [
  ["hepyek"],
  ["yek-i dü", "dubara"],
  ["se yek", "seba-i dü", "düse"],
  ["cihar-ı yek", "cihar-ı dü", "cihar-ü se", "dörtcihar"],
  ["penc-i yek", "penc-i dü", "penc-ü se", "cihar-ü penc", "dübeş"],
  ["şeş-i yek", "şeş-i dü", "şeş-ü se", "şeş cihar", "şeş beş", "düşeş"],
];

/** @param {number[]} dice */
export const nameOfRoll = (dice) => NAMES[Math.max(...dice) - 1][Math.min(...dice) - 1];
