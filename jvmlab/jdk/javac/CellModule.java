import java.nio.file.Path;
import javax.tools.JavaFileManager.Location;

/** A module that is being compiled. `home` has those of its classes that are not. */
final class CellModule implements Location {
    final String name;
    final Path home;
    Source declaration; // null if that is not being compiled

    CellModule(String name, Path home) {
        this.name = name;
        this.home = home;
    }

    @Override
    public String getName() {
        return name;
    }

    @Override
    public boolean isOutputLocation() {
        return false;
    }

    @Override
    public boolean isModuleOrientedLocation() {
        return false;
    }
}
